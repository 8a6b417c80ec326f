/**
 * A stand-in for NVIDIA's driver, for tests on machines without a GPU. {@link dev.tensite.emulator.Emulator} is the way
 * in; the rest of this package is the driver's state and its functions, family by family.
 */
@NullMarked
package dev.tensite.emulator;

import org.jspecify.annotations.NullMarked;
