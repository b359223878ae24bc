// What a trace cannot show. Each check prints what it saw, for the test in Rust to judge.

using System;
using System.Collections.Generic;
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
        RecordAFlight();
        break;
    case "exceptions":
        Misbehave(_ => throw new Fault("locked"));
        Misbehave(_ => throw new IOException("broken"));
        Misbehave(runtime => runtime.Spawn(new Spawn("Careful")));
        break;
    case "restore":
        Array.ForEach(args[1..], RestoreEach);
        break;
}

static Library Load(string folder) => Library.FromJson(File.ReadAllText(Path.Combine(folder, "library.json")));

void RecordAFlight()
{
    var (runtime, host) = (new Runtime(library, 1), new GameHost(library, new Game()));
    runtime.StartTrace();
    runtime.StartFlightRecorder(4, "");
    for (var tick = 0; tick < 300; tick++)
    {
        if (tick % 15 == 0)
        {
            runtime.SetGlobal(runtime.Spawn(new Spawn("Main")), "g", tick);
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
