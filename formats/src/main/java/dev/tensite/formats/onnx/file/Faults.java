package dev.tensite.formats.onnx.file;

import dev.tensite.BadRequestException;
import dev.tensite.InvalidModelException;
import dev.tensite.LimitExceededException;
import dev.tensite.TensiteException;
import dev.tensite.UnsupportedException;

/** Adds to an error the place in the model where it arose. */
public final class Faults {
    private Faults() {}

    /** The same kind of error with the place in front. Errors that are not about the model stay as they are. */
    public static TensiteException within(String place, TensiteException fault) {
        String reason = String.valueOf(fault.getMessage());
        String message = reason.contains(place) ? reason : place + ": " + reason;
        return switch (fault) {
            case UnsupportedException _ -> new UnsupportedException(message, fault);
            case LimitExceededException _ -> new LimitExceededException(message, fault);
            case InvalidModelException _ -> new InvalidModelException(message, fault);
            case BadRequestException _ -> new BadRequestException(message, fault);
            default -> fault;
        };
    }
}
