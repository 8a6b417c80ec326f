package dev.tensite.cuda.driver;

import java.lang.foreign.MemorySegment;
import jcuda.Pointer;

/** Native host memory as JCuda takes it. JCuda's own pointers to arrays would hold up the collector during a call. */
final class Address extends Pointer {
    Address(MemorySegment memory) {
        super(memory.address());
    }
}
