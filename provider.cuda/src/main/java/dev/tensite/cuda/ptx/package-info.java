/**
 * A small typed builder of PTX. Java code that calls it runs once, to write a kernel: a Java loop unrolls, while {@link
 * dev.tensite.cuda.ptx.Code#loop} is a loop on the device.
 */
@NullMarked
package dev.tensite.cuda.ptx;

import org.jspecify.annotations.NullMarked;
