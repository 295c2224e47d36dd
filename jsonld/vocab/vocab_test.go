package vocab

import (
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"kgaudit/crawl/testenv"
	"kgaudit/jsonld/rdf"
)

func TestFacts(t *testing.T) {
	successor, retired := Retired("Code")
	_, withdrawn := Retired("StupidType")
	for fact, holds := range map[string]bool{
		"a type is no property":       IsType("Product") && !IsProperty("Product") && !IsType("name") && !IsType("Prodcut"),
		"every parent counts":         IsA("Restaurant", "Place") && IsA("Restaurant", "Organization") && !IsA("Place", "Restaurant"),
		"data types are not things":   IsA("URL", "DataType") && !IsA("URL", "Thing"),
		"parents are direct":          slices.Equal(Parents("BlogPosting"), []string{"SocialMediaPosting"}),
		"domain and range":            slices.Contains(Domain("author"), "CreativeWork") && slices.Equal(Range("author"), []string{"Organization", "Person"}),
		"properties are inherited":    slices.Contains(PropertiesOf("Recipe"), "name") && !slices.Contains(PropertiesOf("Recipe"), "sku"),
		"retired terms":               retired && successor == "SoftwareSourceCode" && withdrawn,
		"members":                     EnumerationOf("InStock") == "ItemAvailability" && EnumerationOf("Offer") == "",
		"members of two enumerations": IsMemberOf("Radiography", "MedicalSpecialty") && IsMemberOf("Radiography", "MedicalImagingTechnique"),
		"lists are sorted":            slices.IsSorted(Types()) && slices.IsSorted(allProperties()),
	} {
		if !holds {
			t.Error("does not hold:", fact)
		}
	}
}

func TestNames(t *testing.T) {
	for _, test := range []struct {
		spell    func(string) string
		in, want string
	}{
		{Short, "https://www.Schema.org/Product", "Product"},
		{Short, "https://schema.org.example/Product", "https://schema.org.example/Product"},
		{Fold, "https://schema.org/name", rdf.Schema + "name"},
		{Words, "datePublished", "date published"},
		{Words, "FAQPage", "FAQ page"},
		{Words, "3DModel", "3D model"},
		{Words, "gtin13", "gtin13"},
		{Nearest, "Prodcut", "Product"},
		{Nearest, "Organisation", "Organization"},
		{Nearest, "date_published", "datePublished"},
		{Nearest, "Website", "WebSite"},
		{Nearest, "event", "Event"},
		{Nearest, "addressArea", ""},
		{Nearest, "name", ""},
	} {
		if got := test.spell(test.in); got != test.want {
			t.Errorf("%q gave %q, want %q", test.in, got, test.want)
		}
	}
}

func TestContextAgreesWithThePublishedOne(t *testing.T) {
	folder := testenv.Unpacked(t, "conformance/schemaorg-"+Release()+".tar.zst")
	text, err := os.ReadFile(filepath.Join(folder, "schemaorgcontext.jsonld"))
	if err != nil {
		t.Fatal(err)
	}
	var published struct {
		Context map[string]any `json:"@context"`
	}
	text = []byte(strings.NewReplacer(`"schema:`, `"`+rdf.Schema, `"rdf:`, `"`+rdf.RDF).Replace(string(text)))
	if err := json.Unmarshal(text, &published); err != nil {
		t.Fatal(err)
	}
	ours := Context()
	for name, want := range published.Context {
		if got := ours[name]; !reflect.DeepEqual(got, want) {
			t.Errorf("%s is %v, want %v", name, got, want)
		}
		delete(ours, name)
	}
	if len(ours) > 0 {
		t.Errorf("not in the published context: %v", ours)
	}
}
