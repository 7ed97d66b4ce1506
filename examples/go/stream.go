// Prints a range of moves as "number source target", and resumes if the stream breaks.
//
//	stream HOST:PORT DISKS FIRST COUNT
//
// docs/protocol.md says how to build it.
package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"log"
	"math/big"
	"math/rand"
	"os"
	"strconv"
	"time"

	"github.com/klauspost/compress/zstd"
	"google.golang.org/grpc"
	"google.golang.org/grpc/codes"
	"google.golang.org/grpc/keepalive"
	"google.golang.org/grpc/status"

	"hanoi-stream/hanoiv1"
)

const (
	mostFailures = 15
	largestFrame = 1 << 20
)

var worthRetrying = map[codes.Code]bool{
	codes.Unavailable: true, codes.ResourceExhausted: true, codes.DeadlineExceeded: true,
	codes.Canceled: true, codes.Internal: true, codes.Unknown: true,
}

// A reader's place outlives any one call. Move numbers outgrow every fixed-size integer.
type reader struct {
	client    hanoiv1.HanoiServiceClient
	zstd      *zstd.Decoder
	disks     int32
	next, end *big.Int
	out       *bufio.Writer
	failures  int
}

func (r *reader) print(packed []byte) {
	one := big.NewInt(1)
	for _, move := range packed {
		fmt.Fprintf(r.out, "%s %d %d\n", r.next, move>>4, move&15)
		r.next.Add(r.next, one)
	}
}

// call asks for the rest of the range, and returns nil once it has all come.
func (r *reader) call() error {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	count := &hanoiv1.Range_Count{Count: new(big.Int).Sub(r.end, r.next).String()}
	stream, err := r.client.StreamBlocks(ctx, &hanoiv1.StreamBlocksRequest{
		Puzzle: &hanoiv1.Puzzle{Disks: &r.disks},
		Range:  &hanoiv1.Range{First: r.next.String(), End: count},

		AcceptZstd: true,
	})
	if err != nil {
		return err
	}
	for {
		block, err := stream.Recv()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		} else if block.First != r.next.String() {
			return fmt.Errorf("move %s is out of turn", block.First)
		}
		if crc32.ChecksumIEEE(bytes.Join(block.PackedFrames, nil)) != block.FramesCrc32 {
			return errors.New("a frame is damaged")
		}
		r.print(block.Packed) // A server without zstd sends this instead of frames.
		for _, frame := range block.PackedFrames {
			packed, err := r.zstd.DecodeAll(frame, nil)
			if err != nil {
				return err
			}
			r.print(packed)
		}
		if err := r.out.Flush(); err != nil {
			return err
		}
		r.failures = 0
	}
}

func (r *reader) read() error {
	for ; ; r.failures++ {
		err := r.call()
		cause, isStatus := status.FromError(err)
		if !isStatus || !worthRetrying[cause.Code()] || r.failures >= mostFailures {
			return err
		}
		ceiling := 100 * time.Millisecond << r.failures
		if ceiling > 2*time.Second {
			ceiling = 2 * time.Second
		}
		time.Sleep(ceiling/2 + time.Duration(rand.Int63n(int64(ceiling/2))))
	}
}

func main() {
	log.SetFlags(0)
	const usage = "usage: stream HOST:PORT DISKS FIRST COUNT, with numbers in digits"
	if len(os.Args) != 5 {
		log.Fatal(usage)
	}
	disks, err := strconv.ParseInt(os.Args[2], 10, 32)
	first, isFirst := new(big.Int).SetString(os.Args[3], 10)
	count, isCount := new(big.Int).SetString(os.Args[4], 10)
	if err != nil || !isFirst || !isCount {
		log.Fatal(usage)
	}
	pings := keepalive.ClientParameters{Time: 10 * time.Second, Timeout: 5 * time.Second}
	connection, err := grpc.Dial(os.Args[1], grpc.WithInsecure(), grpc.WithKeepaliveParams(pings))
	if err != nil {
		log.Fatal(err)
	}
	defer connection.Close()
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderMaxMemory(largestFrame))
	if err != nil {
		log.Fatal(err)
	}
	r := reader{
		zstd:   decoder,
		client: hanoiv1.NewHanoiServiceClient(connection),
		disks:  int32(disks),
		next:   first,
		end:    new(big.Int).Add(first, count),
		out:    bufio.NewWriter(os.Stdout),
	}
	if err := r.read(); err != nil {
		r.out.Flush()
		log.Fatalf("%v; the next move is %s", err, r.next)
	}
}
