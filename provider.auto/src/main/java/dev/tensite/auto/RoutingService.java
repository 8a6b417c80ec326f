package dev.tensite.auto;

import dev.tensite.BadRequestException;
import dev.tensite.Deopt;
import dev.tensite.Model;
import dev.tensite.Tensor;
import dev.tensite.admin.Explanation;
import dev.tensite.admin.LedgerEntry;
import dev.tensite.admin.OffloadTotals;
import dev.tensite.admin.ProfileOptions;
import dev.tensite.admin.Routing;
import dev.tensite.admin.SiteProfile;
import dev.tensite.auto.policy.Failure;
import dev.tensite.auto.route.Background;
import dev.tensite.auto.route.Chooser;
import dev.tensite.core.sites.Generation;
import dev.tensite.core.sites.SiteRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The operator's view of routing. What it shows and changes belongs to core's generations. */
final class RoutingService implements Routing {
    private final SiteRegistry registry;
    private final Chooser chooser;
    private final Background background;
    private final Survey survey;

    RoutingService(SiteRegistry registry, Chooser chooser, Background background, Survey survey) {
        this.registry = registry;
        this.chooser = chooser;
        this.background = background;
        this.survey = survey;
    }

    @Override
    public Optional<Deopt> deopt(String site, long fingerprint) {
        return survey.named(site).deopts().find(fingerprint);
    }

    @Override
    public void recordDeopt(String site, long fingerprint, String reason, String detail) {
        Generation device = survey.named(site);
        if (!Chooser.isDevice(device)) {
            throw new BadRequestException("site \"" + site + "\" is no device, so nothing can be barred from it");
        }
        List<String> reasons = Stream.of(Failure.values())
                .filter(Failure::deopts)
                .map(Failure::key)
                .toList();
        if (!reasons.contains(reason)) {
            throw new BadRequestException(
                    "the reason is \"" + reason + "\" but must be one of " + String.join(", ", reasons));
        }
        device.deopts().record(fingerprint, reason, detail);
        chooser.reconsider();
    }

    @Override
    public boolean clearDeopt(String site, long fingerprint) {
        boolean cleared = clear(survey.named(site), fingerprint);
        chooser.reconsider();
        return cleared;
    }

    private static boolean clear(Generation device, long fingerprint) {
        device.marks().distrust(fingerprint);
        return device.deopts().clear(fingerprint);
    }

    @Override
    public int clearDeopts(String site) {
        Generation device = survey.named(site);
        int cleared = 0;
        for (Deopt deopt : device.deopts().list()) {
            cleared += clear(device, deopt.fingerprint()) ? 1 : 0;
        }
        device.marks().forgive();
        chooser.reconsider();
        return cleared;
    }

    @Override
    public boolean restore(String site) {
        boolean wasOut = survey.named(site).restore();
        chooser.reconsider();
        return wasOut;
    }

    @Override
    public OffloadTotals totals() {
        return registry.dispatches().ledger().totals();
    }

    @Override
    public List<LedgerEntry> ledger() {
        return registry.dispatches().ledger().entries();
    }

    @Override
    public boolean awaitTrials(Duration timeout) throws InterruptedException {
        return background.await(timeout);
    }

    @Override
    public List<Explanation> explain(Model model, Map<String, Tensor> inputs) {
        return survey.explain(model, inputs);
    }

    @Override
    public List<SiteProfile> profile(ProfileOptions options) {
        return survey.profile(options);
    }
}
