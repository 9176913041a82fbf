package format

import (
	"crypto/sha1"
	"crypto/subtle"
	"encoding/hex"
	"hash"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tsume/tsume/internal/textin"
	"github.com/tsume/tsume/mines"
)

// open returns the position after some clicks on a layout, whose cells are Mine
// or Unknown. A zero opens its neighbors.
func open(layout mines.Board, clicks []mines.Pos) (mines.Board, error) {
	if len(clicks) == 0 {
		return mines.Board{}, textin.Errorf("this layout of mines has no first click; add one, such as --click %v", goodClick(layout))
	}
	b := mines.New(layout.Rows, layout.Cols, mines.Unknown)
	b.Total, b.HasTotal = layout.Count(mines.Mine), true
	var zeros []mines.Pos
	show := func(p mines.Pos) {
		if b.At(p) == mines.Unknown {
			if b.Set(p, mines.Cell('0'+layout.Around(p, mines.Mine))); b.At(p) == '0' {
				zeros = append(zeros, p)
			}
		}
	}
	for _, p := range clicks {
		if !b.Contains(p) {
			return mines.Board{}, textin.Errorf("the click at %v is off the board, which is %dx%d", p, b.Rows, b.Cols)
		}
		if layout.At(p) == mines.Mine {
			return mines.Board{}, textin.Errorf("the click at %v is on a mine", p)
		}
		show(p)
	}
	for ; len(zeros) > 0; zeros = zeros[1:] {
		for p := range b.Neighbors(zeros[0]) {
			show(p)
		}
	}
	return b, nil
}

// goodClick returns the first zero of a layout, or else a safe cell.
func goodClick(layout mines.Board) mines.Pos {
	for i, c := range layout.Cells {
		if c != mines.Mine && layout.Around(layout.Pos(i), mines.Mine) == 0 {
			return layout.Pos(i)
		}
	}
	return layout.Pos(max(0, slices.Index(layout.Cells, mines.Unknown)))
}

const mbfHeaderBytes = 4

var hexBytes = regexp.MustCompile(`^\s*(?:[[:xdigit:]]{2}\s+){3,}[[:xdigit:]]{2}\s*$`)

// parseMBF reads an MBF file, or its bytes in hexadecimal with spaces between.
// It reports whether the data has that shape at all.
func parseMBF(data []byte) (layout mines.Board, isMBF bool, err error) {
	if hexBytes.Match(data) {
		data, _ = hex.DecodeString(strings.Join(strings.Fields(string(data)), ""))
	}
	if len(data) < mbfHeaderBytes || data[0] == 0 || data[1] == 0 {
		return layout, false, nil
	}
	cols, rows, count := int(data[0]), int(data[1]), int(data[2])<<8|int(data[3])
	if want := mbfHeaderBytes + 2*count; len(data) != want {
		// Only text in UTF-16, which starts with a mark, has so low a third byte.
		binary := count <= rows*cols && data[2] < '\t' && data[0] < 0xfe
		return layout, binary, textin.Errorf("an MBF file of %d mines has %d bytes, but this has %d", count, want, len(data))
	}
	layout = mines.New(rows, cols, mines.Unknown)
	for at := mbfHeaderBytes; at < len(data); at += 2 {
		p := mines.Pos{Row: int(data[at+1]) + 1, Col: int(data[at]) + 1}
		if !layout.Contains(p) {
			return layout, true, textin.Errorf("byte %d of the MBF file puts a mine at %v, off the %dx%d board", at+1, p, rows, cols)
		}
		if layout.At(p) == mines.Mine {
			return layout, true, textin.Errorf("byte %d of the MBF file puts a second mine at %v", at+1, p)
		}
		layout.Set(p, mines.Mine)
	}
	return layout, true, nil
}

var (
	tathamStart = regexp.MustCompile(`(?i)^(?:\S*mines\.html#)?(\d+)x(\d+)(?:[a-z]\w*)?(:|#|%3A|%23)`)
	tathamRest  = regexp.MustCompile(`(?i)^(?:(\d+)(?:,|%2C)(\d+)(?:,|%2C))?([mu]?)([[:xdigit:]]*)`)
)

func parseTathamID(l textin.Line, clicks []mines.Pos) (Input, error) {
	start := tathamStart.FindStringSubmatchIndex(l.Text)
	rest := l.Slice(start[1], len(l.Text))
	if mark := submatch(l, start, 3).Text; mark == "#" || mark == "%23" || strings.HasPrefix(strings.ToLower(rest.Text), "r") {
		return Input{}, rest.Errorf("this game ID holds a random seed, and no layout; make the first click in the game, and then copy its game ID")
	}
	layout, err := blank(submatch(l, start, 1), submatch(l, start, 2))
	if err != nil {
		return Input{}, err
	}
	match := tathamRest.FindStringSubmatchIndex(rest.Text)
	digits := submatch(rest, match, 4)
	if match[1] < len(rest.Text) {
		return Input{}, rest.ErrorAt(match[1], "a game ID ends in X,Y, then m or u, then hexadecimal digits")
	}
	if want := (len(layout.Cells) + 3) / 4; len(digits.Text) != want {
		return Input{}, digits.Errorf("the game ID has %d hexadecimal digits, but one of its size has %d", len(digits.Text), want)
	}
	bitmap, _ := hex.DecodeString(digits.Text + "0"[:len(digits.Text)%2])
	if strings.EqualFold(submatch(rest, match, 3).Text, "m") {
		unmask(bitmap, len(layout.Cells))
	}
	for i := range layout.Cells {
		if bitmap[i/8]<<(i%8)&0x80 != 0 {
			layout.Cells[i] = mines.Mine
		}
	}
	if x := submatch(rest, match, 1); x.Text != "" && len(clicks) == 0 {
		col, err := x.Int("the first click's x", 0, layout.Cols-1)
		if err != nil {
			return Input{}, err
		}
		row, err := submatch(rest, match, 2).Int("the first click's y", 0, layout.Rows-1)
		if err != nil {
			return Input{}, err
		}
		clicks = []mines.Pos{{Row: row + 1, Col: col + 1}}
	}
	b, err := open(layout, clicks)
	return Input{Board: b, Format: TathamID}, err
}

// unmask undoes the masking by which a game ID hides its mines from a glance.
func unmask(bitmap []byte, bits int) {
	a, b := bitmap[:len(bitmap)/2], bitmap[len(bitmap)/2:]
	mask(b, a)
	b[len(b)-1] &= 0xff << (8*len(bitmap) - bits)
	mask(a, b)
}

// mask XORs into target the SHA-1 sums of the seed followed by "0", "1" and so on.
func mask(target, seed []byte) {
	seeded := sha1.New()
	seeded.Write(seed)
	for block := 0; block*sha1.Size < len(target); block++ {
		h, _ := seeded.(hash.Cloner).Clone()
		h.Write(strconv.AppendInt(nil, int64(block), 10))
		subtle.XORBytes(target[block*sha1.Size:], target[block*sha1.Size:], h.Sum(nil))
	}
}
