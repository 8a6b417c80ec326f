package dev.tensite.itest;

import dev.tensite.Health;
import dev.tensite.UnsupportedException;
import dev.tensite.program.Program;
import dev.tensite.site.DeviceIdentity;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.SiteCard;
import dev.tensite.site.TensorExecutor;

/** A site whose hardware is not there. */
public final class AbsentSite implements TensorExecutor {
    @Override
    public SiteCard card() {
        return SiteCard.builder("abacus", "1", DeviceIdentity.of("beads", "1", "wood"))
                .health(Health.absent("no abacus is plugged in"))
                .build();
    }

    @Override
    public Executable prepare(Program program, PrepareOptions options) {
        throw new UnsupportedException("no abacus is plugged in");
    }
}
