package dev.tensite.emulator.interpreter;

/** The state spaces that kernels can load from and store to. */
enum Space {
    GLOBAL,
    SHARED
}
