/**
 * The only code that calls the NVIDIA driver. Every call has the context bound around it, and every result code becomes
 * one of the site contract's errors.
 */
@NullMarked
package dev.tensite.cuda.driver;

import org.jspecify.annotations.NullMarked;
