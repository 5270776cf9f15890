package git

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
)

// ErrMissingObject means that this clone lacks an object, as a partial clone
// may. Later reads are not affected.
var ErrMissingObject = errors.New("object is not in this clone")

// ReadObject returns the content of the object with the given full id.
func (r *Repo) ReadObject(id string) ([]byte, error) {
	content, _, err := r.ReadObjectPrefix(id, nil, math.MaxInt64)
	return content, err
}

// ReadObjectPrefix reads at most n bytes of an object into buf[:0], which it
// grows as needed, and also returns the size of the whole object.
func (r *Repo) ReadObjectPrefix(id string, buf []byte, n int64) (content []byte, size int64, err error) {
	if !isObjectID(id) {
		return nil, 0, fmt.Errorf("%q is not a full git object id", id)
	}
	content, size, err = r.objects.read(id, buf, n)
	if errors.Is(err, ErrMissingObject) {
		err = fmt.Errorf("%w: %s; fetch it, or clone without --filter", err, id)
	}
	return content, size, err
}

// objectPool lends out `git cat-file --batch` processes. One starts only when
// all the others are busy, so a single reader costs a single process.
type objectPool struct {
	repo   *Repo
	ctx    context.Context
	cancel context.CancelFunc
	slots  chan struct{} // one token for each read under way

	mu      sync.Mutex
	idle    []*catFile
	closing sync.Once

	// In a partial clone git dies, slowly, at each object that it may not
	// fetch. After the first, a list of what is present answers in its place.
	listPresent sync.Once
	present     atomic.Pointer[[]uint64]
}

func newObjectPool(ctx context.Context, repo *Repo) *objectPool {
	const mostProcesses = 8
	ctx, cancel := context.WithCancel(ctx)
	return &objectPool{repo: repo, ctx: ctx, cancel: cancel, slots: make(chan struct{}, min(runtime.GOMAXPROCS(0), mostProcesses))}
}

func (p *objectPool) read(id string, buf []byte, n int64) ([]byte, int64, error) {
	if present := p.present.Load(); present != nil {
		if _, found := slices.BinarySearch(*present, idPrefix(id)); !found {
			return nil, 0, ErrMissingObject
		}
	}
	p.slots <- struct{}{}
	defer func() { <-p.slots }()
	process, err := p.take()
	if err != nil {
		return nil, 0, err
	}
	content, size, err := process.read(id, buf, n)
	if process.usable {
		p.mu.Lock()
		p.idle = append(p.idle, process)
		p.mu.Unlock()
		return content, size, err
	}
	process.stop()
	if err == nil {
		return content, size, nil
	}
	if err = process.explain(err); complains(err, "promisor remote") {
		p.listPresent.Do(p.loadPresent)
		err = ErrMissingObject
	}
	return nil, 0, err
}

func (p *objectPool) take() (*catFile, error) {
	if err := p.ctx.Err(); err != nil {
		return nil, err
	}
	p.mu.Lock()
	if last := len(p.idle) - 1; last >= 0 {
		defer p.mu.Unlock()
		process := p.idle[last]
		p.idle = p.idle[:last]
		return process, nil
	}
	p.mu.Unlock()
	return startCatFile(p.ctx, p.repo)
}

// loadPresent only saves time: if it fails, each read goes on asking git.
func (p *objectPool) loadPresent() {
	out, err := p.repo.output(p.ctx, "cat-file", "--batch-all-objects", "--unordered", "--batch-check=%(objectname)")
	if err != nil {
		return
	}
	var present []uint64
	for id := range strings.FieldsSeq(out) {
		present = append(present, idPrefix(id))
	}
	slices.Sort(present)
	p.present.Store(&present)
}

func idPrefix(id string) uint64 {
	prefix, _ := strconv.ParseUint(id[:min(len(id), 16)], 16, 64)
	return prefix
}

func (p *objectPool) close() {
	p.cancel()
	// Holding every slot means that no read has a process out on loan.
	p.closing.Do(func() {
		for range cap(p.slots) {
			p.slots <- struct{}{}
		}
		for _, process := range p.idle {
			process.stop()
		}
		p.idle = nil
		for range cap(p.slots) {
			<-p.slots
		}
	})
}
