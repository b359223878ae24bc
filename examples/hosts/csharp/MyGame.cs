// A day in the shop. A customer comes every six seconds, and every lasting action takes a second.

using System;
using System.Collections.Generic;
using Behaviors;
using Sandtable;

internal sealed class MyGame : IGame
{
    // The ticks that each action has left, and what its end adds to the stock.
    private readonly Dictionary<ActionId, (int Ticks, int Loaves)> work = new();
    private int stock = 6;

    public uint Tick { get; set; }
    public uint Served { get; private set; }

    public void WalkTo(AgentId agent, ActionId action, Place place) => work[action] = (10, 0);
    public void Serve(AgentId agent, ActionId action, Customer? customer) => work[action] = (10, -1);
    public void Restock(AgentId agent, ActionId action, int loaves) => work[action] = (10, loaves);
    public void Sweep(AgentId agent, ActionId action, double seconds) => work[action] = (10, 0);
    public void Announce(AgentId agent, string words) => Console.WriteLine($"{agent}: {words}");

    public Customer? NextCustomer(AgentId agent) => Served < Tick / 60 ? new Customer(Served) : null;
    public int Stock(AgentId agent) => stock;
    public double Hour(AgentId agent) => 8 + Tick / 100.0;
    public bool IsRaining(AgentId agent) => Tick > 500;

    public Progress Poll(AgentId agent, ActionId action)
    {
        var (ticks, loaves) = work[action];
        if (ticks > 1)
        {
            work[action] = (ticks - 1, loaves);
            return Progress.Running;
        }
        work.Remove(action);
        stock += loaves;
        Served += loaves < 0 ? 1u : 0u;
        return Progress.Done;
    }

    public void Cancel(AgentId agent, ActionId action) => work.Remove(action);
    public void Suspend(AgentId agent, ActionId action) { }
    public void Resume(AgentId agent, ActionId action) { }
}
