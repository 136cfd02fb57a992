package main

import (
	"syscall"
	"time"
)

type duration struct {
	ClockMs     float64 `json:"clockMs"`
	ProcessorMs float64 `json:"processorMs"`
}

func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage)
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}

func measure(work func()) duration {
	clock, processor := time.Now(), processorTime()
	work()
	return duration{time.Since(clock).Seconds() * 1000, (processorTime() - processor).Seconds() * 1000}
}
