version: "2"

linters:
  default: standard # errcheck, govet, ineffassign, staticcheck and unused

run:
  tests: true
  allow-parallel-runners: true

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
