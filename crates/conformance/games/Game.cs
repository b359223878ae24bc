// The game that `live.rs` describes.

using System;
using System.IO;
using System.Linq;
using System.Threading;
using Behaviors;
using Sandtable;

File.WriteAllText("game.sandcatalog", InCatalogAttribute.CatalogOf(typeof(Offered)));
var (library, game) = (Library.FromJson(File.ReadAllText("library.json")), new Game());
var (runtime, host) = (new Runtime(library, 1), new GameHost(library, game));
if (args[0] == "attach")
{
    runtime.Attach();
    runtime.Spawn(new Spawn(LibraryNames.Behavior.Main));
    while (true)
    {
        runtime.Tick(host);
        Console.Write(runtime.IsHeld ? "held\n" : "");
        Thread.Sleep(5);
    }
}

runtime.StartFlightRecorder(60, File.ReadAllText("charts.json"));
var ann = runtime.Spawn(new Spawn("Listen") { Name = "ann" });
runtime.ReportPosition(ann, 1, 2, 90);
runtime.Advance(0.4, host);
runtime.SendToGroup(LibraryNames.Group.All, LibraryNames.Event.Hit, 7);
runtime.Advance(0.4, host);
runtime.SendMessage(ann, "kind", 8);
runtime.Advance(0.4, host);
runtime.SetShared("all", "level", 3);
runtime.Post("board", "key", 4);
Console.WriteLine($"shared {runtime.Shared("all", "level").AsInt()}, board {runtime.ReadBoard("board", "key").AsInt()}");
runtime.PushBehavior(ann, "Say", host, 5);
Console.WriteLine($"stack {string.Join(" ", runtime.Agent(ann)!.Value.Stacks().First().Select(it => it.Location.Behavior))}");
runtime.Advance(0.4, host);
runtime.StartParallel(ann, "Say", host, 6);
runtime.StartParallel(ann, "Main", host);
runtime.StopParallel(ann, "Main", host);
runtime.SetPriority(ann, 2);
runtime.SetFrequency(ann, 100);
runtime.Advance(1.8, host);
Console.WriteLine($"longest poll {Math.Round(game.Longest * 1000)} ms");
runtime.SetBehavior(ann, "Say", host, 9);
runtime.TickAgent(ann, host);
Console.WriteLine($"agent {runtime.Agents().First().Id} is {runtime.Agents().First().Name}, after {runtime.Ticks} ticks");
File.WriteAllBytes("talk.sandflight", runtime.FlightRecording()!);
Console.WriteLine($"losses {runtime.Reload(library, host).Count}");

internal sealed class Game : IGame, ITimedPoll
{
    public double Longest { get; private set; }

    public void Report(AgentId agent, int n) => Console.WriteLine($"report {n}");
    public void Work(AgentId agent, ActionId action) { }
    public Progress Poll(AgentId agent, ActionId action) => Progress.Failed;
    public void Cancel(AgentId agent, ActionId action) { }
    public void Suspend(AgentId agent, ActionId action) { }
    public void Resume(AgentId agent, ActionId action) { }

    public Progress PollAfter(AgentId agent, ActionId action, double seconds)
    {
        Longest = Math.Max(Longest, seconds);
        return Progress.Running;
    }
}

internal enum Gait { Walk, RunFast }

internal sealed class Offered
{
    [InCatalog("Goes somewhere.")]
    public void WalkTo(AgentId agent, ActionId action, Vector3d place, Gait gait) { }

    [InCatalog]
    public AgentId? NearestFoe(AgentId agent, double withinMetres) => null;

    [InCatalog]
    public void Report(AgentId agent, int n) { }

    public void Unmarked() { }
}
