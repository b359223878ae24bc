// The village on what `export --to csharp` writes. `world.rs` is the same game in Rust.
using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using Behaviors;
using Sandtable;

var library = Library.FromJson(File.ReadAllText("library.json"));
var (seconds, checksum) = (0.0, 0UL);
// The first round lets the just-in-time compiler finish.
for (var round = 0; round < 2; round++)
{
    var (village, runtime) = (new Village(), new Runtime(library, 0));
    for (var nth = 0; nth < Village.Size; nth++)
    {
        var agent = runtime.Spawn(new Spawn("Villager"));
        runtime.SetGlobal(agent, "home", village.MyPosition(agent));
        runtime.SetGlobal(agent, "courage", nth * 37 % 101 / 100.0);
        runtime.SetGlobal(agent, "diligence", nth * 53 % 101 / 100.0);
        runtime.SetGlobal(agent, "wanted", ((Good)(nth % 3)).ToString());
    }
    var (host, clock) = (new GameHost(library, village), Stopwatch.StartNew());
    for (var tick = 0; tick < 1_000; tick++)
    {
        Array.ForEach(village.Bodies, it => it.Update());
        runtime.Tick(host);
    }
    (seconds, checksum) = (clock.Elapsed.TotalSeconds, village.Bodies.Select(it => it.Hash).Aggregate(0xcbf29ce484222325, Body.Fold));
}
Console.WriteLine(FormattableString.Invariant($"{seconds} {checksum:x16}"));

internal enum Effect { None, Fail, Gather, Unload, Sleep, Eat, Scare }

internal record struct Job(uint Left, double X = 0, double Y = 0, Effect Effect = Effect.None, int Good = 0);

internal sealed class Body
{
    public readonly int[] Stock;
    public uint Rng, Tick, RainPhase, WolfLeft;
    public double X, Y, WolfX, WolfY, Hunger, Fatigue;
    public int Load;
    public ulong Hash;
    public Job Task, Parked;

    public Body(int nth)
    {
        (Rng, RainPhase, X, Y) = (unchecked((uint)nth * 2654435761 + 1), (uint)nth * 31 % 512, nth * 7 % 17 - 8, nth * 11 % 13 - 6);
        (Hunger, Fatigue, Load, Stock) = (nth * 13 % 70, nth * 29 % 60, nth % 8, new[] { 2 + nth % 7, 3 + nth % 5, 1 + nth % 9 });
    }

    public static ulong Fold(ulong hash, ulong word) => ((hash << 5 | hash >> 59) ^ word) * 0x100000001b3;

    public double DistanceTo(double x, double y) => Math.Sqrt((x - X) * (x - X) + (y - Y) * (y - Y));

    public Body Request(ulong code) => Add(Tick * 16UL + code);

    public Body Add(double number) => Add((ulong)BitConverter.DoubleToInt64Bits(number));

    public Body Add(ulong word)
    {
        Hash = Fold(Hash, word);
        return this;
    }

    public void Begin(double seconds, Effect effect, int good = 0) => Task = new(Math.Max((uint)(seconds * 10), 1), Effect: effect, Good: good);

    public void Update()
    {
        (Rng, Tick, Hunger, Fatigue) = (Rng * 1664525 + 1013904223, Tick + 1, Hunger + 0.125, Fatigue + 0.0625);
        if (WolfLeft > 0)
        {
            WolfLeft--;
        }
        else if (Rng >> 23 == 0)
        {
            (WolfX, WolfY, WolfLeft) = (X + ((Rng >> 8 & 31) - 15.5), Y + ((Rng >> 13 & 15) - 7.5), 30);
        }
        if (Task.Left == 0)
        {
            return;
        }
        (X, Y) = (X + Task.X, Y + Task.Y);
        switch (--Task.Left > 0 ? Effect.None : Task.Effect)
        {
            case Effect.Gather: Load += 3; break;
            case Effect.Unload:
                (Stock[0], Stock[1], Stock[2]) = (Math.Max(Stock[0] - 2, 0), Math.Max(Stock[1] - 2, 0), Math.Max(Stock[2] - 2, 0));
                (Stock[Task.Good], Load) = (Stock[Task.Good] + Load, 0);
                break;
            case Effect.Sleep: Fatigue = 0; break;
            case Effect.Eat: (Hunger, Stock[0]) = (0, Math.Max(Stock[0] - 1, 0)); break;
            case Effect.Scare: WolfLeft = 0; break;
        }
    }
}

internal sealed class Village : IGame
{
    public const int Size = 1_000;

    public readonly Body[] Bodies = Enumerable.Range(0, Size).Select(nth => new Body(nth)).ToArray();

    private Body this[AgentId agent] => Bodies[agent.Number - 1];

    public void WalkTo(AgentId agent, ActionId action, Vector3d place, Gait gait)
    {
        var it = this[agent].Request(1).Add(place.X).Add(place.Y).Add((ulong)gait);
        var speed = (gait == Gait.Run ? 0.75 : 0.375) / ((it.Rng >> 24 & 7) == 0 ? 3 : 1);
        var left = (uint)(it.DistanceTo(place.X, place.Y) / speed) + 1;
        it.Task = new(left, (place.X - it.X) * (1.0 / left), (place.Y - it.Y) * (1.0 / left));
    }

    public void Gather(AgentId agent, ActionId action, Plot? plot, double seconds) =>
        this[agent].Request(2).Add(plot!.Value.Id).Add(seconds).Begin(seconds, (this[agent].Rng >> 20 & 7) == 0 ? Effect.Fail : Effect.Gather);

    public void Unload(AgentId agent, ActionId action, Good good, double seconds) =>
        this[agent].Request(3).Add((ulong)good).Add(seconds).Begin(seconds, Effect.Unload, (int)good);

    public void Sleep(AgentId agent, ActionId action, double seconds) => this[agent].Request(4).Add(seconds).Begin(seconds, Effect.Sleep);
    public void Eat(AgentId agent, ActionId action, double seconds) => this[agent].Request(5).Add(seconds).Begin(seconds, Effect.Eat);
    public void Wait(AgentId agent, ActionId action, double seconds) => this[agent].Request(6).Add(seconds).Begin(seconds, Effect.None);
    public void Scare(AgentId agent, ActionId action, Wolf? wolf) => this[agent].Request(7).Begin(1.5, Effect.Scare);
    public void Shout(AgentId agent, double loudness) => this[agent].Request(8).Add(loudness);
    public Vector3d MyPosition(AgentId agent) => new(this[agent].X, this[agent].Y, 0);
    public double Need(AgentId agent, Urge urge) => urge == Urge.Hunger ? this[agent].Hunger : this[agent].Fatigue;
    public int Load(AgentId agent) => this[agent].Load;
    public int Stock(AgentId agent, Good good) => this[agent].Stock[(int)good];
    public Good Scarcest(AgentId agent) => (Good)Array.IndexOf(this[agent].Stock, this[agent].Stock.Min());
    public bool IsRaining(AgentId agent) => (this[agent].Tick + this[agent].RainPhase) % 512 < 32;
    public Wolf? NearestWolf(AgentId agent, double within) => this[agent] is { WolfLeft: > 0 } it && it.DistanceTo(it.WolfX, it.WolfY) <= within ? new Wolf(0) : null;
    public Vector3d WolfPosition(AgentId agent, Wolf? wolf) => new(this[agent].WolfX, this[agent].WolfY, 0);
    public Plot? FindPlot(AgentId agent, Good good) => this[agent].Rng >> 28 != 0 ? new Plot((this[agent].Rng >> 16 & 15) * 3 + (ulong)good) : null;
    public Vector3d PlotPlace(AgentId agent, Plot? plot) => new(plot!.Value.Id * 5 % 23 - 11.0, plot.Value.Id * 7 % 19 - 9.0, 0);
    public AgentId? Neighbour(AgentId agent) => new AgentId((agent.Number + 6) % Size + 1);
    public Progress Poll(AgentId agent, ActionId action) => this[agent].Task.Left > 0 ? Progress.Running : this[agent].Task.Effect == Effect.Fail ? Progress.Failed : Progress.Done;
    public void Cancel(AgentId agent, ActionId action) => this[agent].Request(9).Task = default;
    public void Suspend(AgentId agent, ActionId action) => (this[agent].Request(10).Parked, this[agent].Task) = (this[agent].Task, default);
    public void Resume(AgentId agent, ActionId action) => this[agent].Request(11).Task = this[agent].Parked;
}
