from engine.files import tables
from engine.text import Text

OPEN_QUOTE = tables.OPEN_QUOTE
EMPTY = Text("The file is empty: it lists no player.", "Le fichier est vide : il ne contient aucun joueur.")
NO_PLAYERS = Text("No player’s name was found. {cause}", "Aucun nom de joueur n’a été trouvé. {cause}")
ONLY_HEADER = Text(
    "There is no row under the header. Write one player a row.",
    "Il n’y a aucune ligne sous l’en-tête. Écrivez un joueur par ligne.",
)
NO_NAME_COLUMN = Text(
    "No column holds the players’ names. Head it “Name”, or “First name” and “Last name”.",
    "Aucune colonne ne contient le nom des joueurs. Intitulez-la « Nom », ou « Prénom » et « Nom ».",
)
NOT_A_TABLE = Text(
    "This is a {kind} document, not a list of players. Save it as CSV or xlsx, or paste the names.",
    "C’est un document {kind}, pas une liste de joueurs. Enregistrez-le en CSV ou en xlsx, ou collez les noms.",
)
TOO_MANY = Text("The list has more than {limit} players.", "La liste compte plus de {limit} joueurs.")
TOO_MANY_CELLS = Text(
    "The table is too large: keep only the players’ columns ({limit} cells at most).",
    "Le tableau est trop grand : ne gardez que les colonnes des joueurs ({limit} cellules au plus).",
)

NOT_A_PLAYER = Text(
    "“{words}” was left out: it reads as a title, a total or a comment.",
    "« {words} » est ignoré : cela ressemble à un titre, un total ou un commentaire.",
)
MAYBE_A_TITLE = Text(
    "“{words}” was kept as a player, but may be a title: if so, delete that line.",
    "« {words} » est gardé comme joueur, mais c’est peut-être un titre : dans ce cas, supprimez cette ligne.",
)
WITHDRAWN = Text(
    "{name} is marked “{words}” and was kept: delete that line if they are not coming.",
    "{name} porte la mention « {words} » et reste dans la liste : supprimez cette ligne en cas d’absence.",
)
NO_NAME = Text("“{words}” was left out: it has no name.", "« {words} » est ignoré : il manque le nom.")
LONG_NAME = Text(
    "“{words}” was left out: a name has at most {limit} characters.",
    "« {words} » est ignoré : un nom compte {limit} caractères au plus.",
)
BAD_EMAIL = Text(
    "“{words}” is not an email address, so {name} has none.",
    "« {words} » n’est pas une adresse e-mail : {name} n’en aura pas.",
)
DUPLICATE = Text(
    "{name} is a duplicate of line {first}, and counts once.",
    "{name} fait doublon avec la ligne {first} et ne compte qu’une fois.",
)
NAMESAKE = Text(
    "{name} is also on line {first}. Both are kept as namesakes: delete one if it is a duplicate.",
    "{name} figure aussi à la ligne {first}. Les deux sont gardés comme homonymes : supprimez-en un si c’est un "
    "doublon.",
)
SHARED_EMAIL = Text(
    "{name} has the same email as line {first}. Both are kept.",
    "{name} a la même adresse e-mail que la ligne {first}. Les deux sont gardés.",
)
GUESSED_COLUMN = Text(
    "No header names the players’ column, so column {column} was taken.",
    "Aucun en-tête ne désigne la colonne des joueurs : la colonne {column} a été retenue.",
)
GUESSED_PAIR = Text(
    "Without a header, columns {first} and {last} were read as first name and last name.",
    "Faute d’en-tête, les colonnes {first} et {last} ont été lues comme prénom et nom.",
)
SIDEWAYS = Text(
    "The list was turned, since it has one player a column or a block. Line numbers are those of the turned list.",
    "La liste a un joueur par colonne ou par bloc et a été pivotée. Les numéros de ligne sont ceux du résultat.",
)
MAYBE_SIDEWAYS = Text(
    "This was read as the header. If these are the players, write them one a row instead.",
    "Cette ligne a été lue comme l’en-tête. Si ce sont les joueurs, écrivez-en plutôt un par ligne.",
)
OTHER_SHEETS = Text("Only the sheet “{title}” was read.", "Seule la feuille « {title} » a été lue.")
GARBLED = Text(
    "If the letters of “{name}” are wrong, save the file as “CSV UTF-8” or xlsx, and import it again.",
    "Si les lettres de « {name} » sont fausses, enregistrez le fichier en « CSV UTF-8 » ou en xlsx, et réimportez-le.",
)
