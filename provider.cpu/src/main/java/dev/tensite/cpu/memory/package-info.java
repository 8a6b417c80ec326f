/**
 * Where values live during a call. Types that a float holds exactly are stored as floats and all others as longs, doubles
 * by their bits; a value is a strided window on a region of one pooled array of either kind.
 */
@NullMarked
package dev.tensite.cpu.memory;

import org.jspecify.annotations.NullMarked;
