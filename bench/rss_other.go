//go:build !linux && !darwin

package main

import "os"

func peakRSS(*os.ProcessState) int64 { return 0 }
