package dev.tensite.core.reference;

import dev.tensite.LimitExceededException;
import dev.tensite.UnsupportedException;
import dev.tensite.program.Program;
import dev.tensite.site.DeviceIdentity;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.SiteCard;
import dev.tensite.site.Support;
import dev.tensite.site.TensorExecutor;

/** The interpreter as a site. It is slow, has exactly the primitives, and keeps nothing between calls. */
public final class ReferenceSite implements TensorExecutor {
    private static final DeviceIdentity DEVICE =
            DeviceIdentity.of("scalar loops", Runtime.version().toString(), "java");
    private static final SiteCard CARD =
            SiteCard.builder("reference", "1", DEVICE).onHost().build();

    @Override
    public SiteCard card() {
        return CARD;
    }

    @Override
    public Executable prepare(Program program, PrepareOptions options) {
        Support support = supports(program);
        if (!support.isSupported()) {
            throw new UnsupportedException(support.toString());
        }
        long needed = Schedule.once(program).peakBytes();
        if (needed > options.maxCallBytes()) {
            throw new LimitExceededException("the call needs " + needed + " bytes of memory, above the limit of "
                    + options.maxCallBytes() + "; use smaller inputs or raise call_memory_mb");
        }
        return (inputs, context) -> Interpreter.run(program, inputs, context);
    }
}
