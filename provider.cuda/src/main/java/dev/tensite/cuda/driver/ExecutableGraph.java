package dev.tensite.cuda.driver;

import jcuda.driver.CUgraph;
import jcuda.driver.CUgraphExec;
import jcuda.driver.JCudaDriver;

/** Captured launches, with their addresses fixed, that start with one call. */
public final class ExecutableGraph implements AutoCloseable {
    private final Context context;
    private final CUgraphExec handle = new CUgraphExec();

    private ExecutableGraph(Context context) {
        this.context = context;
    }

    static ExecutableGraph instantiate(Context context, CUgraph captured) {
        ExecutableGraph graph = new ExecutableGraph(context);
        context.call("cuGraphInstantiate", () -> JCudaDriver.cuGraphInstantiate(graph.handle, captured, 0));
        return graph;
    }

    CUgraphExec handle() {
        return handle;
    }

    @Override
    public void close() {
        context.free("cuGraphExecDestroy", () -> JCudaDriver.cuGraphExecDestroy(handle));
    }
}
