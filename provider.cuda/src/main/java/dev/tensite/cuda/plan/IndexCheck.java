package dev.tensite.cuda.plan;

import dev.tensite.BadRequestException;

/** A place where a kernel tests indices against the extent of an axis. */
public record IndexCheck(String label, int extent) {
    BadRequestException failure(long index) {
        String remedy = extent == 0 ? "" : "; indices must be from " + -extent + " to " + (extent - 1);
        return new BadRequestException(
                label + ": index " + index + " is out of range for an axis of extent " + extent + remedy);
    }
}
