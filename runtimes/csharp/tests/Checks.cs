// What a trace cannot show. Each check prints what it saw, for the test in Rust to judge.

using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using Behaviors;
using Sandtable;

var library = Load(".");
switch (args[0])
{
    case "culture":
        Console.WriteLine(-1.5);
        break;
    case "allocation":
        MeasureAllocation(isRecording: false);
        MeasureAllocation(isRecording: true);
        break;
    case "flight":
        RecordAFlight(args[1]);
        break;
    case "exceptions":
        Misbehave(_ => throw new Fault("locked"));
        Misbehave(_ => throw new IOException("broken"));
        Misbehave(runtime => runtime.Spawn(new Spawn("Careful")));
        break;
    case "wrapped":
        Console.WriteLine(TraceOf(host => host) == TraceOf(host => new Wrapper(host)));
        break;
    case "numbers":
        CompareNumbers();
        break;
    case "saving":
        MeasureSaving();
        break;
    case "restore":
        Array.ForEach(args[1..], RestoreEach);
        break;
}

static Library Load(string folder) => Library.FromJson(File.ReadAllText(Path.Combine(folder, "library.json")));

// In part, it leaves out each agent that has an even number.
void RecordAFlight(string extent)
{
    var (runtime, host) = (new Runtime(library, 1), new GameHost(library, new Game()));
    runtime.StartTrace();
    runtime.StartFlightRecorder(4, "");
    for (var tick = 0; tick < 300; tick++)
    {
        if (tick % 15 == 0)
        {
            var agent = runtime.Spawn(new Spawn("Main"));
            if (extent == "part" && agent.Number % 2 == 0)
            {
                runtime.LeaveOutOfFlightRecording(agent);
                runtime.TickAgent(agent, host);
            }
            runtime.SetGlobal(agent, "g", tick);
        }
        runtime.Tick(host);
    }
    File.WriteAllBytes("it.sandflight", runtime.FlightRecording()!);
    File.WriteAllText("it.sandtrace", runtime.StopTrace());
}

void MeasureAllocation(bool isRecording)
{
    var (runtime, game) = (new Runtime(library, 1), new Game());
    var host = new GameHost(library, game);
    for (var nth = 0; nth < 20; nth++)
    {
        runtime.Spawn(new Spawn("Main"));
    }
    long BytesOf(int ticks)
    {
        var before = GC.GetAllocatedBytesForCurrentThread();
        while (ticks-- > 0)
        {
            runtime.Tick(host);
        }
        return GC.GetAllocatedBytesForCurrentThread() - before;
    }

    // A keyframe is no steady tick, so the ticks that are measured lie between two.
    if (isRecording)
    {
        runtime.StartFlightRecorder(4 * 1_200 / library.TicksPerSecond, "");
    }
    // Buffers grow until each agent has been as deep as it goes.
    BytesOf(6_100);
    game.Heard.Clear();
    var bytes = BytesOf(1_000);
    var running = runtime.Agents().Count(it => it.Status == AgentStatus.Running);
    Console.WriteLine($"{bytes} bytes; running: {running}; heard: {string.Join(" ", game.Heard.OrderBy(it => it))}");
}

string TraceOf(Func<Host, Host> wrap)
{
    var (runtime, host) = (new Runtime(library, 1), wrap(new GameHost(library, new Game())));
    runtime.StartTrace();
    runtime.Spawn(new Spawn("Main"));
    runtime.Advance(60, host);
    return runtime.StopTrace();
}

// .NET prints and reads floats exactly, which Unity's Mono does not, so here it can judge the runtime's own code.
void CompareNumbers()
{
    static string Digits(string number) => number.Split('e', 'E')[0].Replace(".", "").Trim('-', '0');

    var (random, culture, runtime) = (new Random(1), CultureInfo.InvariantCulture, new Runtime(library, 1));
    runtime.Post("board", "key", 1.25);
    var (snapshot, wrong) = (runtime.Snapshot(), new List<string>());
    for (var nth = 0; nth < 30_000; nth++)
    {
        var size = nth % 3 == 0 ? Math.Pow(2, random.Next(-60, 80)) : nth % 3 == 1 ? random.Next(1, 1000) * Math.Pow(10, random.Next(-14, 22)) : Math.Exp(random.NextDouble() * 90 - 35);
        var number = BitConverter.Int64BitsToDouble(BitConverter.DoubleToInt64Bits(size) + random.Next(-1, 2)) * (nth % 2 * 2 - 1);
        var (printed, longer) = (((Value)number).ToString(), number.ToString($"E{random.Next(13, 20)}", culture));
        var read = Runtime.Restore(library, snapshot.Replace("1.25", longer), new Listener(), out _).ReadBoard("board", "key").AsFloat();
        var shortest = Enumerable.Range(0, 17).Select(places => number.ToString($"E{places}", culture)).First(it => double.Parse(it, culture) == number);
        if (double.Parse(printed, culture) != number || Digits(printed).Length > Digits(shortest).Length || read != double.Parse(longer, culture))
        {
            wrong.Add(longer);
        }
    }
    Console.WriteLine($"wrong: [{string.Join(", ", wrong.Take(5))}]");
}

// In bytes for each character of the snapshot, of which its string takes two.
void MeasureSaving()
{
    var (runtime, host) = (new Runtime(library, 1), new GameHost(library, new Game()));
    for (var tick = 0; tick < 500; tick++)
    {
        runtime.Spawn(new Spawn("Main"));
        runtime.Tick(host);
    }
    Runtime.Restore(library, runtime.Snapshot(), host, out _);
    var before = GC.GetAllocatedBytesForCurrentThread();
    var snapshot = runtime.Snapshot();
    var between = GC.GetAllocatedBytesForCurrentThread();
    Runtime.Restore(library, snapshot, host, out _);
    Console.WriteLine($"{(between - before) / snapshot.Length} {(GC.GetAllocatedBytesForCurrentThread() - between) / snapshot.Length}");
}

void Misbehave(Action<Runtime> onWork)
{
    var runtime = new Runtime(library, 1);
    var host = new GameHost(library, new Game { OnWork = () => onWork(runtime) });
    runtime.StartTrace();
    runtime.Spawn(new Spawn("Careful"));
    runtime.Spawn(new Spawn("Careful"));
    var thrown = "nothing thrown";
    try
    {
        runtime.Tick(host);
    }
    catch (Exception exception)
    {
        thrown = exception is IOException ? exception.Message : exception.GetType().Name;
    }
    runtime.Tick(host);
    var caught = runtime.Agents().Select(it => string.Join(" ", it.Global("g").AsText().Split(' ').Take(3)));
    Trace.Read(runtime.StopTrace()).Replay(library);
    Console.WriteLine($"{thrown}; caught: {string.Join(", ", caught)}; the trace replays");
}

static void RestoreEach(string folder)
{
    var library = Load(folder);
    foreach (var snapshot in File.ReadLines(Path.Combine(folder, "snapshots")))
    {
        try
        {
            var runtime = Runtime.Restore(library, snapshot, new Listener(), out var restarts);
            Console.WriteLine(string.Concat(restarts.Select(it => $"restart {it.Agent} {it.Behavior}, ").Concat(runtime.Losses.Select(it => $"{it}, "))) + runtime.Snapshot());
        }
        catch (Fault)
        {
            Console.WriteLine("refused");
        }
    }
}

internal sealed class Listener : Host
{
    public override Value Call(HostCall call) => throw new InvalidOperationException("Restoring calls nothing.");
    public override void Cancel(AgentId agent, ActionId action) => Console.Write($"cancel {agent} {action}, ");
    public override void Resume(AgentId agent, ActionId action) => Console.Write($"resume {agent} {action}, ");
}

// It knows nothing of typed calls.
internal sealed class Wrapper : Host
{
    private readonly Host inner;

    public Wrapper(Host inner) => this.inner = inner;

    public override Value Call(HostCall call) => inner.Call(call);
    public override void Start(ActionId action, HostCall call) => inner.Start(action, call);
    public override Progress Poll(AgentId agent, ActionId action) => inner.Poll(agent, action);
}

internal sealed class Game : IGame
{
    private readonly Random random = new(1);

    public HashSet<string> Heard { get; } = new(16);
    public Action? OnWork { get; set; }

    public int Count(AgentId agent) => random.Next();
    public Pace Usual(AgentId agent) => Pace.Walk;
    public void Take(AgentId agent, string text, Vector3d at, Door? door, IReadOnlyList<Value> all, Value thing) => Heard.Add("Take");
    public void Cancel(AgentId agent, ActionId action) => Heard.Add("Cancel");
    public void Suspend(AgentId agent, ActionId action) => Heard.Add("Suspend");
    public void Resume(AgentId agent, ActionId action) => Heard.Add("Resume");

    public Door? Nearest(AgentId agent)
    {
        Heard.Add("Nearest");
        return new Door(7);
    }

    public void Work(AgentId agent, ActionId action, Pace pace)
    {
        Heard.Add("Work");
        OnWork?.Invoke();
    }

    public Progress Poll(AgentId agent, ActionId action)
    {
        Heard.Add("Poll");
        return (Progress)random.Next(3);
    }
}
