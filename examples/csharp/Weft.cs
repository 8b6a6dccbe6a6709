// A small binding of Weft for .NET arrays, through P/Invoke. Copy it, and add the functions that you need.
using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.InteropServices;
using System.Text;

namespace Weft {

public class WeftException : Exception {
    public WeftException(string message) : base(message) {}
}

[Flags]
public enum Features : uint { None = 0, F64 = 1 << 0, Expressions = 1 << 4 }

// The start of weft_device_info, which only grows at its end.
[StructLayout(LayoutKind.Sequential)]
public struct DeviceInfo {
    IntPtr selector, backend, name;

    public string Selector => Native.Text(selector);
    public string Backend => Native.Text(backend);
    public string Name => Native.Text(name);

    // Best first.
    public static IEnumerable<DeviceInfo> All() {
        IntPtr info;
        for (uint i = 0; (info = Native.weft_device_at((UIntPtr)i)) != IntPtr.Zero; i++)
            yield return Marshal.PtrToStructure<DeviceInfo>(info);
    }
}

// An array or a scalar, under the name that it has in a loop's text.
public sealed class Argument {
    internal string Name;
    internal Func<Pins, Native.Arg> Make;

    public static Argument In(string name, Array array) =>
        new Argument { Name = name, Make = pins => Native.weft_in(pins.View(array)) };

    public static Argument InOut(string name, Array array) =>
        new Argument { Name = name, Make = pins => Native.weft_inout(pins.View(array)) };

    public static Argument Value<T>(string name, T value) where T : struct => new Argument {
        Name = name, Make = pins => Native.weft_value(pins.Address(new[] { value }), Native.Dtype(typeof(T)))
    };
}

// A queue on $WEFT_DEVICE or the best device, unless `selector` names one.
public sealed class Queue : IDisposable {
    IntPtr queue;

    public DeviceInfo Device { get; }

    public Queue(string selector = "", Features needs = Features.None) {
        IntPtr device;
        Native.Check(Native.weft_device_open(Native.Utf8(selector), needs, out device));
        try {
            Device = Marshal.PtrToStructure<DeviceInfo>(Native.weft_device_describe(device));
            Native.Check(Native.weft_queue_create(device, out queue));
        } finally {
            Native.weft_device_release(device); // the queue keeps it open
        }
    }

    public void Dispose() {
        Native.weft_queue_release(queue);
        queue = IntPtr.Zero;
    }

    public void Matmul(Array a, Array b, Array c) {
        using (var pins = new Pins())
            Native.Check(Native.weft_matmul(queue, pins.View(a), pins.View(b), pins.View(c)));
    }

    public void For(long count, string body, params Argument[] arguments) {
        using (var pins = new Pins())
            Native.Check(Native.weft_for(queue, Native.Size(count), Names(arguments), Native.Utf8(body),
                                         Args(arguments, pins), Native.Size(arguments.Length)));
    }

    public T Aggregate<T>(long count, string term, string combine, string identity,
                          params Argument[] arguments) where T : struct {
        var result = new T[1];
        using (var pins = new Pins())
            Native.Check(Native.weft_aggregate(queue, Native.Size(count), Names(arguments), Native.Utf8(term),
                                               Native.Utf8(combine), Native.Utf8(identity),
                                               Args(arguments, pins), Native.Size(arguments.Length),
                                               pins.View(result)));
        return result[0];
    }

    static byte[] Names(Argument[] arguments) =>
        Native.Utf8(string.Join(", ", arguments.Select(each => each.Name)));

    static Native.Arg[] Args(Argument[] arguments, Pins pins) =>
        arguments.Select(each => each.Make(pins)).ToArray();
}

// A view holds an array's address from one call to the next, and P/Invoke pins only for the length of one. So
// these keep the collector from moving an array until the operation that takes its view has returned.
sealed class Pins : IDisposable {
    readonly List<GCHandle> handles = new List<GCHandle>();

    public IntPtr Address(Array array) {
        handles.Add(GCHandle.Alloc(array, GCHandleType.Pinned));
        return handles.Last().AddrOfPinnedObject();
    }

    // An array of any rank, such as a float[,], is dense and row-major.
    public Native.View View(Array array) {
        int dtype = Native.Dtype(array.GetType().GetElementType());
        var shape = Enumerable.Range(0, array.Rank).Select(axis => Native.Size(array.GetLength(axis)));
        return Native.weft_host_array(Address(array), dtype, array.Rank, shape.ToArray(), null);
    }

    public void Dispose() => handles.ForEach(handle => handle.Free());
}

static class Native {
    const string Library = "libweft.so.0";

    // Both are passed by value and never looked into, so only their sizes and alignment matter.
    [StructLayout(LayoutKind.Sequential, Size = 160)]
    public struct View { long first; }
    [StructLayout(LayoutKind.Sequential, Size = 192)]
    public struct Arg { long first; }

    static readonly Dictionary<Type, int> Dtypes = new Dictionary<Type, int> {
        [typeof(sbyte)] = 1, [typeof(byte)] = 2, [typeof(short)] = 3, [typeof(ushort)] = 4, [typeof(int)] = 5,
        [typeof(uint)] = 6, [typeof(long)] = 7, [typeof(ulong)] = 8, [typeof(float)] = 11,
        [typeof(double)] = 12,
    };

    public static int Dtype(Type type) {
        if (!Dtypes.ContainsKey(type))
            throw new ArgumentException($"Weft has no type for {type}; use an integer type, float or double");
        return Dtypes[type];
    }

    public static UIntPtr Size(long count) => (UIntPtr)checked((ulong)count);
    public static byte[] Utf8(string text) => Encoding.UTF8.GetBytes(text + "\0");

    // Weft owns its strings. Declared as `string`, a result would be freed by the runtime.
    public static string Text(IntPtr text) => Marshal.PtrToStringAnsi(text);

    public static void Check(int status) {
        if (status != 0)
            throw new WeftException($"{Text(weft_status_name(status))}: {Text(weft_last_error())}");
    }

    [DllImport(Library)] static extern IntPtr weft_status_name(int status);
    [DllImport(Library)] static extern IntPtr weft_last_error();
    [DllImport(Library)] public static extern IntPtr weft_device_at(UIntPtr index);
    [DllImport(Library)] public static extern IntPtr weft_device_describe(IntPtr device);
    [DllImport(Library)] public static extern void weft_device_release(IntPtr device);
    [DllImport(Library)] public static extern int weft_queue_create(IntPtr device, out IntPtr queue);
    [DllImport(Library)] public static extern void weft_queue_release(IntPtr queue);
    [DllImport(Library)] public static extern Arg weft_in(View view);
    [DllImport(Library)] public static extern Arg weft_inout(View view);
    [DllImport(Library)] public static extern Arg weft_value(IntPtr value, int dtype);
    [DllImport(Library)] public static extern int weft_matmul(IntPtr queue, View a, View b, View c);

    [DllImport(Library)]
    public static extern int weft_device_open(byte[] selector, Features needs, out IntPtr device);
    [DllImport(Library)]
    public static extern View weft_host_array(IntPtr data, int dtype, int rank, UIntPtr[] shape,
                                              IntPtr[] strideBytes);
    [DllImport(Library)]
    public static extern int weft_for(IntPtr queue, UIntPtr count, byte[] names, byte[] body, Arg[] args,
                                      UIntPtr argCount);
    [DllImport(Library)]
    public static extern int weft_aggregate(IntPtr queue, UIntPtr count, byte[] names, byte[] term,
                                            byte[] combine, byte[] identity, Arg[] args, UIntPtr argCount,
                                            View result);
}

}
