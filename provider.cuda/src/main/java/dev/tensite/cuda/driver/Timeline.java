package dev.tensite.cuda.driver;

import java.util.ArrayList;
import java.util.List;
import jcuda.driver.CUevent;
import jcuda.driver.CUevent_flags;
import jcuda.driver.JCudaDriver;

/** Moments in a stream's work, by the device's own clock. */
public final class Timeline implements AutoCloseable {
    private final Context context;
    private final WorkStream stream;
    private final List<CUevent> events = new ArrayList<>();

    public Timeline(Context context, WorkStream stream) {
        this.context = context;
        this.stream = stream;
    }

    /** Marks the moment at which the stream will have done what it has now. */
    public void mark() {
        CUevent event = new CUevent();
        context.call("cuEventCreate", () -> JCudaDriver.cuEventCreate(event, CUevent_flags.CU_EVENT_DEFAULT));
        events.add(event);
        stream.record(event);
    }

    /** The time from a mark to the next. The stream must have been waited for. */
    public long nanosAfter(int mark) {
        float[] milliseconds = new float[1];
        CUevent start = events.get(mark);
        CUevent end = events.get(mark + 1);
        context.call("cuEventElapsedTime", () -> JCudaDriver.cuEventElapsedTime(milliseconds, start, end));
        return Math.round(milliseconds[0] * 1e6);
    }

    @Override
    public void close() {
        events.forEach(event -> context.free("cuEventDestroy", () -> JCudaDriver.cuEventDestroy(event)));
    }
}
