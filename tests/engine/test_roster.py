import io

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.errors import InputError
from engine.roster import MAX_BYTES, read_roster

BOTH = [("Zoé Martin", "zoe@example.org"), ("Léo Petit", "leo@example.org")]
NAMES = [("Zoé Martin", ""), ("Léo Petit", "")]


def read(source):
    return [(player.name, player.email) for player in read_roster(source).players]


def notes(source):
    return [note.message.en for note in read_roster(source).notes]


def filled(text):
    return text.replace("{z}", "zoe@example.org").replace("{l}", "leo@example.org")


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    saved = io.BytesIO()
    book.save(saved)
    return saved.getvalue()


@pytest.mark.parametrize(
    "text",
    [
        "name,email\nZoé Martin,{z}\nLéo Petit,{l}\n",
        "sep=;\r\nNom;Prénom;Adresse e-mail\r\nMartin;Zoé;{z}\r\nPetit;Léo;{l}\r\n",
        "Tournoi du vendredi, Modern;;\nContact : shop@example.org;;\n;;\n;NOM DU JOUEUR;Courriel\n;Zoé Martin;{z}\n"
        ";;\n;Léo Petit;{l}\nTotal;2;\n",
        "Players\n\nFirst Name\tLast Name\tE-mail Address\tDeck name\nZoé\tMartin\t{z}\tBurn\nLéo\tPetit\t{l}\t\n",
        "Horodateur,Adresse e-mail,Quel est votre nom ?,Pseudo\n1/2/2026,{z},Zoé Martin,zz\n1/2/2026,{l},Léo Petit,",
        "Name,Surname,Mail\nZoé,Martin,{z}\nLéo,Petit,{l}",
        "Name,First name,Email\nZoé Martin,Zoé,{z}\nLéo Petit,Léo,{l}",
        "PlayerID,firstName,last_name,email_address\n1,Zoé,Martin,{z}\n2,Léo,Petit,{l}",
        "Nom(s) / Name;Contact\nZoé Martin;{z}\nLéo Petit;{l}",
        "Gracz;E-mail\nZoé Martin;{z}\nLéo Petit;{l}",
        "Email opt-in,Buyer email,Name (First),Name (Last),Email\nyes,a@example.org,Zoé,Martin,{z}\nno,,Léo,Petit,{l}",
        "Username,Display name,Email\nzz,Zoé Martin,{z}\nll,Léo Petit,{l}",
        "Zoé Martin, {z}\nLéo Petit\t{l}",
        "Zoé Martin;{z}\nLéo Petit;{l}",
        "{z},Zoé Martin\n{l},Léo Petit",
        "1;Zoé;Martin;{z};oui;5,00 €\n2;Léo;Petit;{l};non;0,00 €",
        "Chez Gaston\n\nZoé Martin\t{z}\nLéo Petit\t{l}",
        "Nom;Open de Lyon\nEmail;shop@example.org\n\nJoueur;Email\nZoé Martin;{z}\nLéo Petit;{l}\nSomme;2",
        "Nom;Email;;Nom;Email\nZoé Martin;{z};;Léo Petit;{l}",
        "Nom;Email;Joueur 2;Email 2\nZoé Martin;{z};Léo Petit;{l}",
        "Prénom;Nom;Email;Prénom 2;Nom 2;Email 2\nZoé;Martin;{z};Léo;Petit;{l}",
        "Nombre;Nom;Email\n1;Zoé Martin;{z}\n1;Léo Petit;{l}",
        "Nom Prénom Email\nZoé Martin {z}\nLéo Petit {l}",
        "'Name','Email'\n'Zoé Martin','{z}'\n“Léo Petit”,'{l}'",
        "Name,Email,Billing Name,Lineitem name\n#1001,{z},Zoé Martin,Ticket\n#1002,{l},Léo Petit,Ticket",
        "Joueurs\nZoé Martin, {z}\nLéo Petit, {l}",
        "Zoé Martin <{z}>\nLéo Petit <{l}>",
        '"Zoé Martin" <{z}>; Léo Petit <{l}>;',
        "Zoé Martin <{z}>, Léo Petit <{l}>",
        "1. Zoé Martin ({z})\n2. Léo Petit - {l}",
        "Name        Email\nZoé Martin  {z}\nLéo Petit   {l}",
        "| Name | Email |\n|---|---|\n| Zoé Martin | {z} |\n| Léo Petit | {l} |",
        '"Prénom,Nom,Email";\n"Zoé,Martin,{z}";\n"Léo,Petit,{l}";',
        'name,email\n" Zoé\u00a0 Martin\u200b", ZOE@Example.org \n"Léo\nPetit",mailto:{l}',
        "name,email\nZoé Martin,{z}\nname,email\nLéo Petit,{l}\nzoe martin,{z}",
        'name,email,notes\nZoé Martin,{z},"late,\nmaybe"\nLéo Petit,{l},',
    ],
)
def test_names_and_addresses(text):
    assert read(filled(text)) == BOTH


@pytest.mark.parametrize(
    "text",
    [
        "Zoé Martin\n\nLéo Petit\n",
        "Nom\nZoé Martin\nLéo Petit",
        "Liste des inscrits, 12/03/2026\nZoé Martin\nLéo Petit\n2 joueurs",
        "Open de Lyon\nSamedi 14 mars\n\nZoé Martin\nLéo Petit",
        "Draft du jeudi\nZoé Martin\nLéo Petit",
        "Nom de naissance;Prénom\nMartin;Zoé\nPetit;Léo",
        "> Zoé Martin\n> Léo Petit",
        "✅ Zoé Martin\n✔️ Léo Petit",
        "Zoé Martin 06 12 34 56 78\nLéo Petit - +33612345679",
        "1 Zoé Martin\n2 Léo Petit",
        "- Zoé Martin\n- Léo Petit",
        "Zoé Martin,\nLéo Petit,",
        "Zoé,Martin\nLéo,Petit",
        "Prénom,Nom\nZoé,Martin\nLéo,Petit",
        "Zoé Martin;Lyon\nLéo Petit;Paris",
        "Membre;Nom\noui;Zoé Martin\nnon;Léo Petit",
        "Nom;Type\nZoé Martin;Membre\nLéo Petit;Joueur",
        "Zoé Martin;Inscrit\nLéo Petit;Inscrit",
        "Zoé Martin;Membre\nLéo Petit;Invité",
        "Nom;Statut\nZoé Martin;Payé\n;En attente\n;Annulé\nLéo Petit;Payé",
        "N°;Membre\n1;Zoé Martin\n2;Léo Petit",
        "Zoé Martin\nLéo Petit\nWaiting list: Ana, Bob",
        "Nom;Montant\nZoé Martin;12\nLéo Petit;12\nTotal encaissé;24\nTOTAL €;24\nTotals;24\n2 personnes;",
        "Team,Captain,Player 2\nLoups,Zoé Martin,Léo Petit",
        "Pseudo;Nom\nzz;Zoé Martin\nLéo Petit;",
    ],
)
def test_names_alone(text):
    assert read(text) == NAMES


@pytest.mark.parametrize(
    "names",
    [
        ["Martin, Zoé", "Petit, Léo"],
        ["Nick", "Mel", "Nan", "Null"],
        ["Player 1", "Player 2"],
        ["Ana", "50 Cent", "=1+1", "O'Neil", "Robert Downey, Jr.", "李雷", "@zz", "Totale Éclipse"],
    ],
)
@pytest.mark.parametrize("header", ["", "Name\n"])
def test_odd_names_stay_as_they_are(names, header):
    assert read(header + "\n".join(names)) == [(name, "") for name in names]


@pytest.mark.parametrize(
    "text",
    [
        "Name,Zoé Martin,Léo Petit\nEmail,{z},{l}",
        "Email\t{z}\t{l}\nTaille\tM\tL\nRepas\tVégé\t\nJoueur\tZoé Martin\tLéo Petit",
        "Open de Lyon;;;;\n\n;Prénom;Zoé;;Léo\n;Nom;Martin;;Petit\n;Mél;{z};;{l}\n;Payé;oui;;non",
        ",Player 1,Player 2\nName,Zoé Martin,Léo Petit\nEmail,{z},{l}",
        "N°;1;2\nNom :;Zoé Martin;Léo Petit\nE-mail :;{z};{l}",
        "Nom;Zoé Martin\nEmail;{z}\n\nNom;Léo Petit\nClub;Lyon\nEmail;{l}",
        "Zoé Martin,Léo Petit\n{z},{l}",
        "Nom;Zoé Martin\nEmail;{z}",
        "Joueur;Zoé Martin;Léo Petit\nPour vous écrire;{z};{l}",
        "Nom,Zoé Martin,Léo Petit\n,{z},{l}",
        "Reach me at,{z},{l}\nShirt,M,L\nName,Zoé Martin,Léo Petit",
        "Date;14 mars\nNom;Zoé Martin\nEmail;{z}\nNOM;Léo Petit\nEMAIL;{l}",
        "Contact;Nom;Zoé Martin;Léo Petit\n;Email;{z};{l}",
        "Nom      Zoé Martin    Léo Petit\nEmail    {z}    {l}",
        "Nom : Zoé Martin, Léo Petit\nEmail : {z}, {l}",
        "Nom : Martin\nPrénom : Zoé\nTél : 06\nMél : {z}\n\nNom : Petit\nPrénom : Léo\nMél : {l}",
        "Prénom,Zoé,Léo\nNom,Martin,Petit",
        "Nom;Zoé Martin;Léo Petit\nPayé;oui;non",
        "Zoé Martin, Léo Petit",
        "Nom : Zoé Martin\nE-mail : {z}\n\nNom : Léo Petit\nE-mail : {l}",
        "Team,Loups\nPlayer 1,Zoé Martin\nPlayer 2,Léo Petit",
    ],
)
def test_one_player_a_column_is_refused(text):
    with pytest.raises(InputError, match="Write one player a row"):
        read_roster(filled(text))


def test_a_lone_player_may_have_two_addresses():
    assert read(filled("Nom;Email;Email du parent\nZoé Martin;{z};{l}")) == BOTH[:1]


@pytest.mark.parametrize(
    "text",
    [
        "Nom;Taille\nZoé Martin;M\nLéo Petit;L\nNotes :;aucune",
        "Nom;Arrivée\nZoé Martin;tôt\nLéo Petit;tard",
        "Nom;Open de Lyon\nDate;14 mars\nClub;Lyon\nJoueur;Club\nZoé Martin;Lyon\nLéo Petit;Lyon",
    ],
)
def test_a_heading_in_the_first_column_is_no_sideways_list(text):
    assert read(text) == NAMES


@pytest.mark.parametrize(
    ("source", "doubt"),
    [
        ("José Muñoz\nJoão".encode("mac-roman"), "CSV UTF-8"),
        ("Gaëlle Noël".encode("mac-roman"), "CSV UTF-8"),
        ("ZoÃ© Martin", "CSV UTF-8"),
        ("Name\nMałgorzata Żak".encode("cp1250"), "CSV UTF-8"),
    ],
)
def test_a_doubt_is_pointed_out(source, doubt):
    assert doubt in notes(source)[-1]


def test_numbered_players_are_no_address():
    assert read("1001 Ana Roy\n1002 Lucy Lane\n1003 Gil Blas") == [("Ana Roy", ""), ("Lucy Lane", ""), ("Gil Blas", "")]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "mac-roman", "utf-16", "utf-16-le"])
def test_encodings(encoding):
    assert read(filled("Prénom;Nom;Mél\r\nZoé;Martin;{z}\r\nLéo;Petit;{l}\r\n").encode(encoding)) == BOTH


def test_a_workbook_is_read_from_the_sheet_that_has_the_header():
    rows = [["Open de Lyon"], [], [None, "Nom", "Email", "Payé"], *([None, *player, 5.0] for player in BOTH)]
    data = workbook(Notes=[["Bring sleeves"], ["Doors at 9"]], Inscrits=rows)
    assert read(data) == BOTH
    assert notes(data)[0] == "Only the sheet “Inscrits” was read."


@pytest.mark.parametrize("words", ["Cheers", "Merci", "Bonjour", "12 rue des Lilas"])
def test_no_line_hides_the_players_below_it(words):
    assert read(f"Zoé Martin\n{words}\nLéo Petit") == [NAMES[0], (words, ""), NAMES[1]]


def test_a_workbooks_separate_accents_join_their_letters():
    assert read(workbook(Inscrits=[["Nom"], ["Zoe\u0301 Martin"]])) == NAMES[:1]


def test_slovene_letters_saved_by_windows():
    assert read("Nom\r\nŽiga Šmid\r\n".encode("cp1252")) == [("Žiga Šmid", "")]
    assert notes("Žiga Šmid") == []


@pytest.mark.parametrize("text", ["Magic Johnson\nZoé Martin\nLéo Petit", "Gaston\nZoé\nLéo Petit"])
def test_an_ordinary_first_name_raises_no_doubt(text):
    assert (len(read(text)), notes(text)) == (3, [])


@pytest.mark.parametrize(
    "status", ["Annulée", "Withdrawn", "cancelled", "Dropped", "Waitlisted", "Liste d’attente", "En attente", "Désisté"]
)
def test_withdrawn_and_waiting_people_get_no_place(status):
    text = f"Nom;Statut\nAna;{status}\nBob;Payé\nCy;En attente de paiement\nDee;Waiting for payment\nEve;"
    assert [name for name, _ in read(text)] == ["Bob", "Cy", "Dee", "Eve"]
    assert notes(text) == [f"Line 2: “Ana” was left out: the status is “{status}”."]


@pytest.mark.parametrize(
    "text",
    [
        "Nom;Statut\nZoé Martin;Non annulé\nAna;Inscription annulée\nBob;❌ Annulé\nCy;Ne vient pas\nLéo Petit;",
        "Nom;Statut de la commande\nZoé Martin;Validé\nAna;Commande remboursée\nLéo Petit;Validé",
        "Name,Financial Status\nZoé Martin,paid\nAna,refunded\nLéo Petit,partially refunded",
        "Name,Member status,Order status\nZoé Martin,new,ok\nAna,new,Order cancelled\nLéo Petit,old,ok",
        "Nom;Remarques\nZoé Martin;en retard\nAna;annulé\nLéo Petit;",
        "Name,Comments\nZoé Martin,\nAna,Withdrawn.\nLéo Petit,not cancelled",
        "Name,Cancelled\nZoé Martin,no\nAna,yes\nLéo Petit,",
        "Nom;Liste d’attente\nZoé Martin;\nAna;x\nLéo Petit;non",
        "Nom;Liste d’attente\nZoé Martin;0\nAna;2\nLéo Petit;",
        "Nom;Annulé le\nZoé Martin;\nAna;01/03/2026\nLéo Petit;",
        "Name,Status\nZoé Martin,Drop-in\nAna,Waiting for a spot\nBob,Standby\nCy,Not coming\nLéo Petit,Paid 12",
        "Nom;Statut\nZoé Martin;\nAna;En attente de place\nBob;Liste d'attente du samedi\nLéo Petit;",
        "Nom;Statut\nZoé Martin;\nAna;Remplaçante\nBob;WL\nLéo Petit;",
        "Zoé;Martin;inscrite\nAna;Roy;annulé\nBob;Roy;liste d'attente\nLéo;Petit;inscrit",
        "Ana,Withdrawn\nZoé Martin,Paid 12\nLéo Petit,Confirmed",
        "Zoé Martin\nLéo Petit\nDésistements\nAna",
        "Zoé Martin\nAna (annulé)\nBob - liste d'attente\nLéo Petit",
        "Zoé Martin\nLéo Petit\nListe d'attente (2 joueurs)\nAna\nBob",
        "Zoé Martin\nDésistements :\nAna\nBob\nSur place :\nLéo Petit",
    ],
)
def test_an_absence_is_read_wherever_a_shop_writes_it(text):
    assert read(text) == NAMES
    assert any("“Ana" in note and "the status is" in note for note in notes(text))


@pytest.mark.parametrize(
    ("heading", "cell", "words"),
    [
        ("Remarques", "a annulé hier", "a annulé hier"),
        ("Notes", "may drop after round 3", "may drop after round 3"),
        ("Repas", "annulé", "annulé"),
        ("Quantity", "2", "Quantity: 2"),
        ("Lineitem quantity", "12", "Lineitem quantity: 12"),
        ("Qté", "3,00", "Qté: 3,00"),
        ("Nombre de places", "2", "Nombre de places: 2"),
    ],
)
def test_a_cell_that_puts_one_place_in_doubt_is_quoted(heading, cell, words):
    text = f"Nom;{heading};Club\nZoé Martin;{cell};Lyon\nLéo Petit;1;Lyon"
    assert (read(text), notes(text)) == (NAMES, [f"Line 2: Zoé Martin gets one place, despite “{words}”."])


def test_other_numbers_are_no_quantity():
    assert notes("Name;Email;Place;Ticket;Quantity;Tickets (max 4)\nAna;;2;34;1.00;1") == []


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("Nom;Prénom\nJean;Jean Pierre", ["Jean Pierre Jean"]),
        ("Last name;First name\nSaint Jean;Jean", ["Jean Saint Jean"]),
        ("Nom;Prénom\nSaint Jean;Jean\nPetit;Léo", ["Jean Saint Jean", "Léo Petit"]),
        ("Name;Surname\nZoé Martin;Martin\nLéo Petit;Petit", ["Zoé Martin", "Léo Petit"]),
    ],
)
def test_a_word_in_both_the_first_and_the_last_name_is_kept(text, names):
    assert [name for name, _ in read(text)] == names


@pytest.mark.parametrize("header", ["", "Joueurs\n"])
@pytest.mark.parametrize("between", [", ", " & ", " et "])
def test_two_full_names_on_a_line_are_pointed_out(header, between):
    lines = [f"Zoé Martin{between}Léo Petit", f"Ana Roy{between}Gil Blas"]
    assert [note.partition(": ")[2] for note in notes(header + "\n".join(lines))] == [
        f"“{line}” is read as one player. If these are several, write one a line." for line in lines
    ]


def test_a_last_name_before_a_comma_is_no_second_player():
    assert notes("Le Gall, Zoé\nPetit, Jean Pierre\nRobert Downey, Jr.") == []


def test_a_name_is_no_status():
    assert len(read("Ana Forfait\nDrop Bear\nBob Absent")) == 3


def test_a_telephone_number_stays_out_of_the_name_wherever_it_stands():
    assert read("Zoé 06 12 34 56 78 Martin\n0612345678 Léo Petit") == NAMES


def test_first_names_on_one_line_are_not_one_player():
    with pytest.raises(InputError, match="one player a row"):
        read_roster("Zoé, Paul, Luc, Ana")


def test_those_under_a_waiting_list_heading_get_no_place():
    text = "Inscrit·e·s\nZoé Martin\n\nListe d’attente :\nLéo Petit"
    assert (read(text), len(notes(text))) == (NAMES[:1], 1)


def test_a_person_chooses_the_columns():
    text = "Lyon;Zoé Martin\nParis;Léo Petit"
    assert notes(text) == ["No heading names the players’ column, so the names were taken from column 1 + 2."]
    chosen = read_roster(text, ["club", "name"])
    assert [(one.name, one.club) for one in chosen.players] == [("Zoé Martin", "Lyon"), ("Léo Petit", "Paris")]
    assert chosen.notes == ()


def test_melees_columns():
    header = (
        "TeamPlayers1ID,TeamPlayers1DisplayName,TeamPlayers1FirstName,TeamPlayers1LastName,TeamPlayers1NameLastFirst"
    )
    rows = '1,zz,Zoé,Martin,"Martin, Zoé",,Active,Draft\n2,ll,Léo,Petit,,,Active,Draft\n3,aa,Ana,Roy,,,Dropped,Draft'
    assert read(f"{header},TeamName,TeamStatusDescription,FormatName\n{rows}") == NAMES


def test_melees_real_export(shared):
    roster = read_roster((shared / "data/results/melee-standings-excerpt.csv").read_bytes())
    assert ([player.name for player in roster.players][:2], roster.notes) == (["A B", "Holly Wood"], ())


def test_teams_and_clubs():
    by_row = read_roster("Équipe;Nom;Club\nLoups;Ana;Lyon\nLoups;Bob;\n")
    by_column = read_roster("Team,Player 1,Email 1,Player 2,Email 2\nLoups,Ana,,Bob,bob@example.org\n")
    assert [(one.name, one.team, one.club) for one in by_row.players] == [
        ("Ana", "Loups", "Lyon"),
        ("Bob", "Loups", ""),
    ]
    assert [(one.name, one.team, one.email) for one in by_column.players] == [
        ("Ana", "Loups", ""),
        ("Bob", "Loups", "bob@example.org"),
    ]


def test_nothing_is_left_out_in_silence():
    text = filled("name,email\nAna,{z}\nANA,{z}\nAna,\nBob,{z}\n,{l}\nCy,cy@nowhere\n" + "x" * 101)
    assert read(text) == [("Ana", "zoe@example.org"), ("Ana", ""), ("Bob", "zoe@example.org"), ("Cy", "")]
    assert notes(text) == [
        "Line 3: ANA is a duplicate of line 2, and counts once.",
        "Line 4: Ana is also on line 2. Both are kept, as namesakes.",
        "Line 5: Bob has the same email as line 2. Both are kept.",
        "Line 6: “leo@example.org” was left out: it has no name.",
        "Line 7: “cy@nowhere” is not an email address, so Cy has none.",
        f"Line 8: “{'x' * 60}…” was left out: a name has at most 100 characters.",
    ]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (b"", "empty"),
        ("name,email\n", "no row under the header"),
        ("Nom;Zoé Martin;Léo Petit\n", "one player a row"),
        ("email,paid\nzoe@example.org,yes\n", "No column holds the players’ names"),
        ("1,2\n3,4\n", "No column holds the players’ names"),
        ('name,email\nAna,a@example.org\n"Bob,b@example.org\nCy,c@example.org\n', "Line 3: a quotation mark"),
        ('name,email\n"Ana,a@example.org\n"Bob,b@example.org\nCy,c@example.org\n', "Line 2: a quotation mark"),
        ('{"players": ["Ana"]}', "JSON, HTML"),
        (b"\x89PNG\r\n\x1a\n\x00\x00\x00\rIHDR", "A picture"),
        ("Subject: x\nMIME-Version: 1.0\n\nZo=C3=A9 Martin", "saved email"),
        ("Name\nДмитрий Ёлкин".encode("cp1251"), "Save it as UTF-8"),
        ("Prénom;Nom\nZoé;Martin\n\nNOM;PRÉNOM\nPetit;Léo", "Line 4: A second table"),
        ("Nom;Statut\nAna;Annulée", "the status is “Annulée”"),
        (b"\xd0\xcf\x11\xe0 an old workbook", "Save it as xlsx or CSV"),
        pytest.param(b"a" * (MAX_BYTES + 1), "larger", id="huge"),
    ],
)
def test_an_unusable_file_says_why(source, cause):
    with pytest.raises(InputError, match=cause):
        read_roster(source)


@given(st.lists(st.sampled_from([*',;\t\n\n"<>@ 1#', "Nom", "email", "Zoé", "z@x.fr", "sep=", "Player 2", "Total"])))
def test_any_text_gives_clean_names_or_a_cause(pieces):
    try:
        names = [player.name for player in read_roster("".join(pieces)).players]
    except InputError:
        return
    assert names
    assert all(name == " ".join(name.split()) and 0 < len(name) <= 100 for name in names)


@pytest.mark.parametrize(
    ("names", "encoding"),
    [
        ("Łukasz Paweł Kamiński Woźniak Grażyna Stępień Jędrzej Kęsy Kmieć Kuś Śliwa Ćwik Dąbrowski", "cp1250"),
        ("Jiří Dvořák Černý Kučera Ondřej Zdeněk Kateřina Růžičková Šťastný Sedláček Kovář Kůrka", "cp1250"),
        ("佐藤太郎 鈴木一郎 田中花子 山田太郎 山口陽子 さくら タナカユウキ", "shift_jis"),
    ],
)
def test_names_in_an_encoding_that_is_not_read_are_pointed_out_or_refused(names, encoding):
    for name in names.split():
        try:
            said = notes(f"Name\nJan {name}".encode(encoding))
        except InputError as error:
            said = [error.text.en]
        assert "UTF-8" in " ".join(said), name


def test_names_that_are_spelt_right_raise_no_doubt():
    names = "Søren Bjørn Bøe Høie Øystein Sæther Hélène Bruyère Ève Lê Inês Lévêque Muñoz Iñaki Bình Hùng Bùi Jiří Kuś"
    assert notes("\n".join(["Name", *names.split()])) == []
