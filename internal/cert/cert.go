// Package cert is the envelope of every certificate: a text stream of
//
//	tsume-certificate KIND VERSION
//	the kind's payload, in lines
//	end
//
// which may be compressed with Zstandard. Each kind has its own version and its
// own checker, in a package below this one. Checkers use the plain rules and no
// solver or engine, so a solver's bug cannot fool them. There is no signature
// or checksum: a certificate is valid only because its payload proves its claim.
package cert

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/tsume/tsume"
	"github.com/tsume/tsume/internal/store"
	"github.com/tsume/tsume/internal/textin"
)

const (
	magic   = "tsume-certificate"
	endLine = "end"
)

var zstdMagic = []byte{0x28, 0xb5, 0x2f, 0xfd}

// A Kind is one sort of certificate.
type Kind struct {
	Name    string // one word, such as "antislide-packing"
	Version int    // the one that we write; Check must read every earlier one too
	// Check reads the whole payload and returns, in words, what it proves. Any
	// error but a limit's or the context's makes the certificate invalid.
	Check func(ctx context.Context, r *Reader, opts tsume.Options) (claim string, err error)
}

func (k Kind) format() store.Format {
	return store.Format{Name: magic + " " + k.Name, Version: k.Version}
}

// Write writes a certificate. The payload must end each of its lines, and none
// of them may be "end". It need not check its writes: w keeps the first error.
func Write(w io.Writer, k Kind, payload func(w *bufio.Writer) error) error {
	b := bufio.NewWriter(w)
	fmt.Fprintln(b, k.format().Header())
	if err := payload(b); err != nil {
		return err
	}
	fmt.Fprintln(b, endLine)
	return b.Flush()
}

// A Verdict is the outcome of checking a certificate.
type Verdict struct {
	Kind  string
	Valid bool
	Claim string // what it proves, if it is valid
	Fault error  // why it proves nothing, if it is not
}

// Verify checks a certificate of one of the kinds. It returns an error only if
// it reached no verdict: the input is no certificate that we know, or the check
// was stopped.
func Verify(ctx context.Context, in io.Reader, kinds []Kind, opts tsume.Options) (Verdict, error) {
	source := bufio.NewReader(in)
	in = source
	if start, _ := source.Peek(len(zstdMagic)); bytes.Equal(start, zstdMagic) {
		z, err := expand(source)
		if err != nil {
			return Verdict{}, err
		}
		defer z.Close()
		in = z
	}
	r := newReader(ctx, in)
	kind, err := r.header(kinds)
	if err != nil {
		return Verdict{}, err
	}
	claim, err := kind.Check(ctx, r, opts)
	if r.err != nil {
		err = r.err // the cause of whatever the checker made of a broken stream
	} else if err == nil {
		err = r.finish()
	}
	switch {
	case err == nil:
		return Verdict{Kind: kind.Name, Valid: true, Claim: claim}, nil
	case stopped(err):
		return Verdict{}, err
	}
	return Verdict{Kind: kind.Name, Fault: err}, nil
}

func stopped(err error) bool {
	return errors.Is(err, tsume.ErrLimit) || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded)
}

// header reads the first line, and returns the kind that it names.
func (r *Reader) header(kinds []Kind) (Kind, error) {
	line, _ := r.Next()
	if stopped(r.err) {
		return Kind{}, r.err
	}
	words := strings.Fields(fmt.Sprintf("%.200s", line))
	if len(words) != 3 || words[0] != magic {
		return Kind{}, r.Errorf("this is not a certificate: one starts with %q, its kind and its version", magic)
	}
	i := slices.IndexFunc(kinds, func(k Kind) bool { return k.Name == words[1] })
	if i < 0 {
		return Kind{}, r.Errorf("unknown kind of certificate %s; it may need a newer release of Tsume", textin.Quote(words[1]))
	}
	var err error
	if r.Version, err = kinds[i].format().ParseHeader(strings.Join(words, " ")); err != nil {
		return Kind{}, r.Errorf("%v", err)
	}
	return kinds[i], nil
}
