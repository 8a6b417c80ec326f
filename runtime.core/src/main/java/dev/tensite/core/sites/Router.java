package dev.tensite.core.sites;

import dev.tensite.Tensor;
import java.util.List;

/**
 * The capability by which the auto site takes jobs as they were traced. Each is then lowered and prepared only for the
 * generations that run it.
 */
public interface Router {
    /** Runs a job that the caller holds on some other site, and notes in the call who answered and why. */
    List<Tensor> route(Job job, List<Tensor> inputs, Call call);
}
