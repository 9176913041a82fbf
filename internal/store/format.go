package store

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// Errors that a stored file can have.
var (
	ErrDamaged = errors.New("the file is damaged")
	ErrNewer   = errors.New("it needs a newer release of Tsume")
)

// maxWindowBytes bounds the memory that a compressed file can make us use.
const maxWindowBytes = 32 << 20

// A Format is a kind of stored file, at the version that we write.
type Format struct {
	Name    string // such as "tsume-checkpoint"
	Version int    // from 1
}

// Header returns the line, without its end, that starts a file of this format.
func (f Format) Header() string { return fmt.Sprintf("%s %d", f.Name, f.Version) }

// ParseHeader returns the version that a file's first line gives. It refuses
// another format, and a version newer than ours.
func (f Format) ParseHeader(line string) (int, error) {
	number, found := strings.CutPrefix(strings.TrimSpace(line), f.Name+" ")
	version, err := strconv.Atoi(number)
	if !found || err != nil || version < 1 {
		return 0, fmt.Errorf("%w: it does not start with %q and a version", ErrDamaged, f.Name)
	}
	if version > f.Version {
		return 0, fmt.Errorf("this is %s version %d, and we read up to version %d: %w", f.Name, version, f.Version, ErrNewer)
	}
	return version, nil
}

// Save writes a file atomically: the header, then what write produces,
// compressed and checksummed.
func (f Format) Save(path string, write func(io.Writer) error) error {
	return WriteFile(path, func(w io.Writer) error {
		if _, err := fmt.Fprintln(w, f.Header()); err != nil {
			return err
		}
		return Compress(w, write)
	})
}

// Load passes the contents of a file from Save to read, which must consume all
// of them. The checksum is at the end: believe nothing unless Load returns nil.
func (f Format) Load(path string, read func(r *bufio.Reader, version int) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	r := bufio.NewReader(file)
	line, _ := r.ReadSlice('\n') // a cut or overlong line fails to parse
	version, err := f.ParseHeader(string(line))
	if err != nil {
		return err
	}
	z, err := Decompress(r)
	if err != nil {
		return err
	}
	defer z.Close()
	contents := bufio.NewReaderSize(z, bufferBytes)
	if err := read(contents, version); errors.Is(err, io.EOF) || errors.Is(err, io.ErrUnexpectedEOF) {
		return fmt.Errorf("%w: it ends early", ErrDamaged)
	} else if err != nil {
		return err
	}
	if _, err := contents.ReadByte(); !errors.Is(err, io.EOF) {
		return fmt.Errorf("%w: it does not end where it should", ErrDamaged)
	}
	return nil
}

// Compress writes what write produces to w as a checksummed Zstandard stream.
func Compress(w io.Writer, write func(io.Writer) error) error {
	z, err := zstd.NewWriter(w, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderConcurrency(1), zstd.WithZeroFrames(true))
	if err != nil {
		return err
	}
	if err := buffered(z, write); err != nil {
		return err
	}
	return z.Close()
}

// Decompress reads a Zstandard stream in bounded memory. Its errors wrap ErrDamaged.
func Decompress(r io.Reader) (io.ReadCloser, error) {
	z, err := zstd.NewReader(r, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(maxWindowBytes), zstd.WithDecoderMaxMemory(maxWindowBytes))
	if err != nil {
		return nil, err
	}
	return decompressor{z.IOReadCloser()}, nil
}

type decompressor struct{ io.ReadCloser }

func (d decompressor) Read(p []byte) (int, error) {
	n, err := d.ReadCloser.Read(p)
	if err != nil && !errors.Is(err, io.EOF) {
		err = fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return n, err
}
