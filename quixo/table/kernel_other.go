//go:build !amd64 || purego

package table

func bestKernel() kernel { return plainKernel }
