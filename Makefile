.PHONY: build install test lint bench

build:
	go build -o bin/ ./cmd/...

install:
	go install ./cmd/...

test:
	go test ./...

lint:
	golangci-lint run ./...
	go vet ./...
	go run ./cmd/preflight --fail-on warning

# CORPUS is a directory of real Markdown, to scan in place of generated text.
# REPO is a git repository in which to time a default run as well.
bench:
	go run ./bench speed$(if $(CORPUS), -corpus "$(CORPUS)")$(if $(REPO), -repo "$(REPO)")
