package replay

// A loop has at most one source of rows; LOOP and WHILE have none.
type loop struct {
	label   string
	targets []string
	steps   []located

	condition *query      // WHILE
	array     *query      // FOREACH
	slices    bool        // with SLICE
	bounds    []*query    // FOR over integers: from, to and by
	reverse   bool        // with REVERSE
	query     *query      // FOR over a query
	prelude   *dynamicSQL // FOR over EXECUTE
}

func (l *loop) run(f *frame) jump {
	if l.targets == nil {
		return l.repeat(f)
	}
	t := l.rows(f)
	for _, row := range t.rows {
		f.assign(l.targets, t, row)
		if !t.sure {
			l.sample(f)
		} else if j, done := l.turn(f); done {
			return j
		}
	}
	return jump{}
}

func (l *loop) rows(f *frame) table {
	var items []value
	sure := false
	switch {
	case l.query != nil:
		return f.rows(l.query, true)
	case l.prelude != nil:
		l.prelude.run(f)
	case l.array != nil && l.slices:
		array := f.value(l.array)
		items, sure = array.items, array.nested()
	case l.array != nil:
		items, sure = f.value(l.array).flattened()
	case l.bounds != nil:
		by := intValue(1)
		if l.bounds[2] != nil {
			by = f.value(l.bounds[2])
		}
		items, sure = series(f.value(l.bounds[0]), f.value(l.bounds[1]), by, l.reverse)
	}
	if !sure {
		items = []value{unknown}
	}
	return table{rows: oneEach(items), sure: sure}
}

// repeat goes round for as long as literals say to.
func (l *loop) repeat(f *frame) jump {
	for range maxValueItems {
		if l.condition != nil {
			if v := f.value(l.condition); v.fails() {
				return jump{}
			} else if !v.isTrue() {
				break
			}
		}
		guards := f.db.guards
		if j, done := l.turn(f); done {
			return j
		}
		if f.db.guards > guards || f.db.steps > maxSteps { // it may have left
			break
		}
	}
	l.sample(f)
	return jump{}
}

// turn runs the steps once.
func (l *loop) turn(f *frame) (j jump, done bool) {
	j = f.runAll(l.steps)
	own := j.label == "" || j.label == l.label
	switch {
	case j.kind == noJump, j.kind == continued && own:
		return jump{}, false
	case j.kind == exited && own:
		return jump{}, true
	}
	return j, true
}

// sample stands for any number of turns. Whatever varies between turns is unknown
// by the last, so SQL that is built from it gets reported.
func (l *loop) sample(f *frame) {
	for forgot := true; forgot && f.db.spend(); {
		forgot = f.guarded(l.steps)
	}
}
