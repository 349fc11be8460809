package roster_test

import (
	"strings"
	"testing"

	"gatecraft/server/classroom/roster"
)

func TestReadJoinsNameColumns(t *testing.T) {
	for text, expected := range map[string]string{
		"Familienname;Vorname;ID\nEins;Anna;1":                             "Anna Eins",
		"Nazwisko;Imię;ID\nNowak;Łukasz;1":                                 "Łukasz Nowak",
		"Nome,Cognome,ID\nMaria,Rossi,1":                                   "Maria Rossi",
		"PRENOM;NOM;ID\nMarie;Curie;1":                                     "Marie Curie",
		"Фамилия;Имя;ID\nИванова;Анна;1":                                   "Анна Иванова",
		"ADI;SOYADI;ID\nIşık;Kaya;1":                                       "Işık Kaya",
		"Nombre;Primer apellido;Segundo apellido;ID\nAna;Gil;Paz;1":        "Ana Gil Paz",
		"Voornaam;Tussenvoegsel;Achternaam;ID\nJan;van der;Berg;1":         "Jan van der Berg",
		"Nombre;ID\nGil, Ana;1":                                            "Ana Gil",
		"ID,Name,Legal surname\n1,Anna Maria,Eins":                         "Anna Maria Eins",
		"Legal Forename,Preferred Forename,Legal Surname\nRobert,Bob,Ray":  "Bob Ray",
		"Name,Preferred first name,Legal surname\nRobert Ray,Bob,Ray":      "Robert Ray",
		"Full name;Mother tongue;ID\nEuclid;Greek;1":                       "Euclid",
		"Name;Group;ID\nAda;Red;1":                                         "Ada",
		"First name,Last name,ID number\nAnn,One,101\nTotal,,101":          "Ann One",
		"Name,ID number,Email\nAnn One,,a@example.org\nBo Two,2,\nCy C,3,": "Ann One",
	} {
		list, err := roster.Read("class.csv", []byte(text), "")
		if err != nil || list.Students[0].Name != expected || strings.Contains(summarizeStudents(list), "Total") {
			t.Errorf("%q: got %q (%v), expected %q", text, summarizeStudents(list), err, expected)
		}
	}
}

func TestReadRejectsPartialNames(t *testing.T) {
	for text, expected := range map[string]string{
		"Vorname;ID\nAnna;1":                     "only given names",
		"Vorname;Sippe;ID\nAnna Lena;Eins;1":     "only given names",
		"First name,Last name,ID\nAnna,,1":       "only given names",
		"Nombre;ID\nAna;1\nJosé Luis;2":          "only given names",
		"Surname,Enw cyntaf,ID\nJones,Siân,1":    "only surnames",
		"Name,Cyfenw,ID\nSiân,Jones,1":           `column 2 ("Cyfenw")`,
		"Nom;Petit nom;ID\nCurie;Marie-Claire;1": `column 2 ("Petit nom")`,
	} {
		list, err := roster.Read("class.csv", []byte(text), "")
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: got %q (%v), expected an error with %q", text, summarizeStudents(list), err, expected)
		}
	}
}
