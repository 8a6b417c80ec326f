package dev.tensite.core.model;

import dev.tensite.Model;
import dev.tensite.Result;
import dev.tensite.RunOptions;
import dev.tensite.Tensor;
import dev.tensite.core.sites.KernelObserver;
import dev.tensite.core.sites.Router;
import java.time.Duration;
import java.util.Map;

/** What every loaded model also offers to the project's own tools. */
public interface ObservableModel extends Model {
    /** The site that the model was loaded for, which may be {@code auto}. */
    String site();

    /** Runs, and reports every kernel. */
    Result run(Map<String, Tensor> inputs, RunOptions options, KernelObserver observer);

    /** Runs with each job given to a router instead of the model's site, which shows a tool the programs of a call. */
    void runThrough(Map<String, Tensor> inputs, Router router);

    /** Waits until the kernels that would serve this model are at full speed; returns whether they are. */
    boolean awaitWarm(Duration timeout) throws InterruptedException;
}
