package dev.tensite.admin;

import dev.tensite.Deopt;
import dev.tensite.Model;
import dev.tensite.Tensor;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Looks into the auto site, and steers it. Thread-safe.
 *
 * <p>A method that takes a site's name throws {@link dev.tensite.BadRequestException} if there is no such site, and
 * acts on the generation that serves now. {@link dev.tensite.TensorRuntime#deopts} lists all deopts.
 */
@ProviderType
public interface Routing {
    /** The deopt that bars a fingerprint from a site, if there is one. */
    Optional<Deopt> deopt(String site, long fingerprint);

    /** Bars a fingerprint from a device, for one of the {@linkplain Deopt#reason() reasons} of a deopt. */
    void recordDeopt(String site, long fingerprint, String reason, String detail);

    /** Lifts one deopt, and returns whether there was one. Its programs are verified again. */
    boolean clearDeopt(String site, long fingerprint);

    /** Lifts a site's deopts and returns how many there were. It also ends cool-downs and offers declined work again. */
    int clearDeopts(String site);

    /** Lets a site that was lost or hung serve again, and returns whether it was out. */
    boolean restore(String site);

    OffloadTotals totals();

    /** The latest entries of the ledger, oldest first. */
    List<LedgerEntry> ledger();

    /** Waits for the trial runs and comparisons that are under way; returns whether they ended in time. */
    boolean awaitTrials(Duration timeout) throws InterruptedException;

    /**
     * Says where each program of a call would run now, and why. To learn the programs, the call is run on the CPU; that
     * leaves no measurement behind.
     */
    List<Explanation> explain(Model model, Map<String, Tensor> inputs);

    /**
     * Times sites and stores a profile of each, which routing uses from then on.
     *
     * @throws dev.tensite.TensiteException if a site fails or a file cannot be written; other sites' profiles are kept
     */
    List<SiteProfile> profile(ProfileOptions options);
}
