// The C# binding, on what its example does not show. It needs only `cpu`.
using System;
using System.Linq;
using System.Threading;
using Weft;

static class Binding {
    static void Check(bool condition, string failure) {
        if (!condition)
            throw new Exception(failure);
    }

    static void CheckThrows<T>(Action action, string words) where T : Exception {
        try {
            action();
        } catch (T error) {
            Check(error.Message.Contains(words), $"\"{error.Message}\" does not say \"{words}\"");
            return;
        }
        Check(false, $"nothing was thrown to say \"{words}\"");
    }

    // Mono moves nothing that a stack may point to, so the arrays are made on a thread that then ends.
    static void ViewsOutliveACollection() {
        IntPtr device, queue;
        Native.Check(Native.weft_device_open(Native.Utf8("cpu"), Features.None, out device));
        Native.Check(Native.weft_queue_create(device, out queue));
        using (var pins = new Pins()) {
            Array[] arrays = null;
            Native.View[] views = null;
            var maker = new Thread(() => {
                arrays = new Array[] { new float[,] { { 1, 2 } }, new float[] { 3, 4 }, new float[1] };
                views = arrays.Select(pins.View).ToArray();
            });
            maker.Start();
            maker.Join();
            GC.Collect();
            Native.Check(Native.weft_matmul(queue, views[0], views[1], views[2]));
            Check(((float[])arrays[2])[0] == 11, "an array moved from under its view");
        }
        Native.weft_queue_release(queue);
        Native.weft_device_release(device);
    }

    static void Main() {
        ViewsOutliveACollection();
        CheckThrows<WeftException>(() => new Queue("nöne"), "ARGUMENT: device_open: the selector \"nöne\"");
        var queue = new Queue("cpu");
        var batch = new double[2, 1, 1];
        queue.Matmul(new double[,,] { { { 1, 2 } }, { { 3, 4 } } }, new double[,] { { 5 }, { 6 } }, batch);
        Check(batch[0, 0, 0] == 17 && batch[1, 0, 0] == 39, "a batch of products is wrong");
        queue.Matmul(new float[0, 2], new float[2, 3], new float[0, 3]);
        CheckThrows<WeftException>(() => queue.Matmul(new double[2, 3], batch, batch), "2x3");
        CheckThrows<ArgumentException>(() => queue.Matmul(new float[1][], batch, batch), "Single[]");
        CheckThrows<OverflowException>(() => queue.For(-1, ""), "");
        queue.Dispose();
        CheckThrows<WeftException>(() => queue.Matmul(batch, batch, batch), "queue is NULL");
    }
}
