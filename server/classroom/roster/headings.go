package roster

import (
	"strings"
	"unicode"

	"gatecraft/server/classroom/names"
)

// ambiguousHeadingList has the headings that mean a given name beside a surname, and often a full name alone.
const ambiguousHeadingList = "nombre, nombres, nome, nomes, имя, ім'я, име, ime, ad, adı, isim, jméno, meno, όνομα, " +
	"tên, nimi, nama, jina, 名前, 名字, 이름, ชื่อ, الاسم, نام, नाम, שם"

// headingLists has the headings of each role, separated by commas.
var headingLists = [roleCount]string{
	roleFullName: "name, names, student, students, student name, full name, pupil, pupil name, learner, last first, " +
		"last name first name, name last first, display name, vollständiger name, nom complet, nom, naam, " +
		"volledige naam, nombre completo, nombre y apellidos, apellidos y nombre, nome completo, nome e cognome, " +
		"imię i nazwisko, namn, navn, nafn, név, teljes név, фио, піб, ad soyad, adı soyadı, họ và tên, họ tên, " +
		"ονοματεπώνυμο, nama lengkap, 姓名, 氏名, 성명",
	roleFirstName: ambiguousHeadingList + ", first name, first names, first, given name, given names, given, forename, " +
		"forenames, christian name, fname, student first name, vorname, vornamen, rufname, prénom, prénoms, voornaam, " +
		"voornamen, roepnaam, nombre de pila, nome próprio, primeiro nome, imię, imiona, förnamn, fornavn, etunimi, " +
		"eesnimi, keresztnév, utónév, křestní jméno, krstné meno, prenume, vardas, vārds, nama depan, 名, " +
		"שם פרטי, الاسم الأول",
	roleNamePrefix: "tussenvoegsel, tussenvoegsels, voorvoegsel, voorvoegsels",
	roleLastName: "last name, last names, last, surname, surnames, family name, family, lname, student last name, " +
		"student surname, nachname, familienname, zuname, nom de famille, nom d'usage, achternaam, familienaam, " +
		"apellido, apellidos, primer apellido, apellido 1, apellido paterno, cognom, cognoms, cognome, sobrenome, " +
		"apelido, apelidos, último nome, nazwisko, efternamn, efternavn, etternavn, eftirnafn, sukunimi, " +
		"perekonnanimi, perenimi, vezetéknév, családnév, příjmení, priezvisko, priimek, prezime, nume, " +
		"nume de familie, pavardė, uzvārds, фамилия, прізвище, презиме, επώνυμο, επίθετο, soyad, soyadı, soyisim, " +
		"họ, họ đệm, họ lót, nama belakang, 姓, 姓氏, 苗字, 성, นามสกุล, שם משפחה, اسم العائلة, الاسم الأخير, " +
		"نام خانوادگی, उपनाम",
	roleSecondLastName: "segundo apellido, apellido 2, apellido materno, second surname, second last name",
	rolePair:           "pair, plot",
	roleSchoolID: "id number, student id, student id number, student number, student no, pupil id, matriculation " +
		"number, roll number, roll no, id-nummer, matrikelnummer, matrikelnr, studentnummer, leerlingnummer, numéro " +
		"d'identification, numéro étudiant, número de id, número de identificação, matrícula, matricola, codice " +
		"identificativo, numer id, numer albumu, nr albumu, öğrenci no, 学号, 学籍番号, 학번",
	rolePlainID: "id, user id",
	roleSISID:   "sis user id, sis id",
	roleEmail: "email, email address, mail, student email, email adresse, email adres, adresse de courriel, courriel, " +
		"adresse email, dirección de correo, correo, correo electrónico, indirizzo email, endereço de email, " +
		"adres email, e-post, e-postadress, sähköposti, e-posta",
	roleUsername: "username, login, login id, sis login id, net id, anmeldename, benutzername, nom d'utilisateur, " +
		"gebruikersnaam, nombre de usuario",
}

// unrelatedHeadingList has the headings of columns that may hold capitalized words, but never hold surnames.
const unrelatedHeadingList = "group, groups, section, class, course, team, house, tutor, teacher, partner, note, " +
	"notes, comment, comments, role, roles, status, gender, grade, institution, department, major, city, town, " +
	"country, gruppe, gruppen, klasse, groupe, classe, grupo, groep, klas"

var (
	// nameQualifiers are the keys of words that may precede the heading of a part of a name, the best first.
	nameQualifiers = []string{"preferred", "legal", "official", "student", "students", "pupil"}

	rolesByHeading    = indexHeadings()
	ambiguousHeadings = parseHeadingList(ambiguousHeadingList)
	// summaryLabels has what stands in place of a name in a row of totals.
	summaryLabels     = parseHeadingList("total, totals, grand total, average, overall average, summe, gesamt, totaal")
	unrelatedHeadings = parseHeadingList(unrelatedHeadingList)
)

func indexHeadings() map[string]columnRole {
	index := map[string]columnRole{}
	for headingRole := range roleCount {
		for heading := range parseHeadingList(headingLists[headingRole]) {
			index[heading] = headingRole
		}
	}
	return index
}

func parseHeadingList(list string) map[string]bool {
	keys := map[string]bool{}
	for heading := range strings.SplitSeq(list, ",") {
		keys[normalizeHeading(heading)] = true
	}
	return keys
}

// normalizeHeading drops letter case, diacritics, spaces and punctuation.
func normalizeHeading(heading string) string {
	return strings.Map(func(character rune) rune {
		if unicode.IsLetter(character) || unicode.IsDigit(character) {
			return character
		}
		return -1
	}, names.Fold(heading))
}
