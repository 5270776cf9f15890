// Package e2e tests the commands as people run them: the real binaries, in real
// repositories. Most tests are the scripts in testdata/scripts, at the root of
// the module, and commands_test.go lists what they can say.
package e2e
