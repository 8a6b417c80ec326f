package dev.tensite.cuda.ptx;

/** A kernel parameter of 32 or 64 bits. */
public record Parameter(String name, int width) {}
