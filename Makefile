.PHONY: build install test lint bench dist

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

# TARGETS narrows the archives, as in TARGETS="linux/amd64 windows/arm64".
dist:
	scripts/dist.sh $(TARGETS)
