package history

// Subject returns the first line of a commit's message.
func (t *Timeline) Subject(commit int) string { return t.commits[commit].subject }

// Breadth returns how many files a commit changed.
func (t *Timeline) Breadth(commit int) int { return t.commits[commit].breadth }

// BranchPoint returns the commit from which the work that a commit brought in
// set out: for a merge, where its branch first left the line; else its parent.
func (t *Timeline) BranchPoint(commit int) (int, error) {
	point := commit - 1
	if point < 0 {
		return point, nil
	}
	bases, err := t.findBases(t.commits[point].id, t.commits[commit].id)
	for _, id := range bases {
		if n, ok := t.numbers[id]; ok {
			point = min(point, n)
		}
	}
	return point, err
}
