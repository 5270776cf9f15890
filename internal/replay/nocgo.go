package replay

func run([]Script) (*Result, error) { return nil, ErrNoParser }
