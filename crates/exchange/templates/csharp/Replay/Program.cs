// Replays the traces of the export in the current folder, or of each folder that is named, against its library.

using System;
using System.IO;
using Sandtable;

var (matched, failed) = (0, 0);
foreach (var folder in args.Length > 0 ? args : new[] { "." })
{
    var path = Path.Combine(folder, "library.json");
    try
    {
        var library = Library.FromJson(File.ReadAllText(path));
        var traces = Directory.GetFiles(path = Path.Combine(folder, "traces"), "*.sandtrace");
        Array.Sort(traces, StringComparer.Ordinal);
        foreach (var trace in traces.Length > 0 ? traces : throw new Fault("it has no traces; export it again"))
        {
            Trace.Read(File.ReadAllText(path = trace)).Replay(library);
            matched++;
        }
    }
    catch (Exception problem) when (problem is Fault or IOException or UnauthorizedAccessException)
    {
        Console.Error.WriteLine($"{path}: {problem.Message}");
        failed++;
    }
}
Console.WriteLine($"Traces that match: {matched}");
return failed > 0 ? 1 : 0;
