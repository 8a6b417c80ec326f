package dev.tensite.cuda;

import dev.tensite.Health;
import dev.tensite.SiteUnavailableException;
import dev.tensite.program.Program;
import dev.tensite.site.DeviceIdentity;
import dev.tensite.site.Executable;
import dev.tensite.site.PrepareOptions;
import dev.tensite.site.SiteCard;
import dev.tensite.site.TensorExecutor;

/** Stands where a GPU's site would, so that users can see why there is none. */
final class AbsentSite implements TensorExecutor {
    private final SiteCard card;

    AbsentSite(String name, DeviceIdentity device, String cause) {
        card = SiteCard.builder(name, CudaSite.REVISION, device)
                .health(Health.absent(cause))
                .build();
    }

    @Override
    public SiteCard card() {
        return card;
    }

    @Override
    public Executable prepare(Program program, PrepareOptions options) {
        throw new SiteUnavailableException("site \"" + card.name() + "\" is " + card.health());
    }
}
