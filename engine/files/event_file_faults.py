"""What can be wrong with an event file."""

from engine.text import Text

EMPTY = Text("The file is empty.", "Le fichier est vide.")
NOT_JSON = Text(
    "The file is not valid JSON: line {line}, column {column}.",
    "Le fichier n’est pas du JSON valide : ligne {line}, colonne {column}.",
)
TOO_DEEP = Text("The JSON is nested too deeply.", "Le JSON est trop profondément imbriqué.")
NUMBER_TOO_LONG = Text("A number has too many digits.", "Un nombre a trop de chiffres.")
NOT_AN_EVENT = Text(
    "An event file is a JSON object with “players” and “rounds”.",
    "Un fichier de tournoi est un objet JSON contenant « players » et « rounds ».",
)
REPEATED_KEY = Text("The key {key} appears twice in one object.", "La clé {key} figure deux fois dans un même objet.")
MISSPELT_KEY = Text("The key {key} must be written “{meant}”.", "La clé {key} doit s’écrire « {meant} ».")
HOW_TO_WRITE_A_BYE = Text(
    "For a bye, name the player in “a” and set “b” to null.",
    "Pour un bye, nommez le joueur dans « a » et donnez à « b » la valeur null.",
)
MISSING = Text("“{key}” is missing.", "Il manque « {key} ».")
NOT_A_LIST = Text("“{key}” must be a list, not {value}.", "« {key} » doit être une liste, et non {value}.")
TOO_MANY = Text(
    "“{key}” has {count} items; the limit is {limit}.", "« {key} » compte {count} éléments ; la limite est de {limit}."
)
NOT_WHOLE = Text(
    "“{key}” must be a whole number from {low} to {high}, not {value}.",
    "« {key} » doit être un entier entre {low} et {high}, et non {value}.",
)
IN_KEY = Text("In “{key}”: {cause}", "Dans « {key} » : {cause}")
IN_MATCH = Text("Round {round}, match {match}: {cause}", "Ronde {round}, match {match} : {cause}")
NO_PLAYERS = Text("“players” is empty.", "« players » est vide.")
NOT_A_NAME = Text(
    "A name must be text that is not empty, not {value}.", "Un nom doit être un texte non vide, et non {value}."
)
REPEATED_PLAYER = Text("{name} is listed twice in “players”.", "{name} figure deux fois dans « players ».")
UNKNOWN_PLAYER = Text(
    "Unknown player {name}: the name is not in “players”.", "Joueur inconnu : {name} ne figure pas dans « players »."
)
UNKNOWN_PRESET = Text(
    "There is no preset {value} for this event. Its presets are: {known}.",
    "Le barème {value} n’existe pas pour ce tournoi. Ses barèmes sont : {known}.",
)
NOT_A_ROUND = Text(
    "Round {round} must be a list of matches, not {value}.",
    "La ronde {round} doit être une liste de matchs, et non {value}.",
)
NOT_A_MATCH = Text("A match must be an object, not {value}.", "Un match doit être un objet, et non {value}.")
SELF_MATCH = Text("{name} is paired against themselves.", "{name} occupe deux places dans le même match.")
SEATED_TWICE = Text("{name} plays twice in this round.", "{name} joue deux fois dans cette ronde.")
NO_POD_SIZE = Text(
    "This is a pod, but the event has no “pod_size” above 2.",
    "Ce match est une table multijoueur, mais le tournoi n’a pas de « pod_size » supérieur à 2.",
)
WRONG_POD = Text(
    "This pod has {count} players, but “pod_size” is {size}.",
    "Cette table compte {count} joueurs, alors que « pod_size » vaut {size}.",
)
OUTSIDE_WINNER = Text("The winner, {name}, is not in this pod.", "Le vainqueur, {name}, n’est pas à cette table.")
BAD_OUTCOMES = Text(
    "“outcomes” must give each player one of: {known}.",
    "« outcomes » doit donner à chaque joueur l’une de ces valeurs : {known}.",
)
