package textin

import (
	"regexp"
	"strings"
)

var (
	// sheetRow is a row of two or more cells of one character, each perhaps quoted.
	sheetRow = regexp.MustCompile(`^(?:"[^"]?"|[^",;\t]?)(?:[,;\t](?:"[^"]?"|[^",;\t]?))+$`)
	// sheetText is a row with only its first cell filled, as a title or a header is.
	sheetText = regexp.MustCompile(`^(?:"([^"]+)"|([^",;\t]{2,}))(?:[,;\t](?:"")?)*$`)

	sheetMarks = strings.NewReplacer(`"`, " ", ";", ",")
)

// fromSpreadsheet undoes what a spreadsheet adds when it saves a puzzle: quotes,
// semicolons for commas, and empty cells after a title or a header. Characters
// keep their columns. Any other line comes back as it is.
func fromSpreadsheet(l Line) Line {
	if !strings.ContainsAny(l.Text, `";`) && !strings.HasSuffix(l.Text, ",") {
		return l
	}
	if sheetRow.MatchString(l.Text) {
		if l.Text[0] == '"' {
			l = l.Slice(1, len(l.Text))
		}
		l.Text = strings.TrimRight(sheetMarks.Replace(l.Text), " ")
		return l
	}
	if at := sheetText.FindStringSubmatchIndex(l.Text); at != nil {
		return l.Slice(max(at[2], at[4]), max(at[3], at[5]))
	}
	return l
}
