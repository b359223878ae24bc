using System;
using System.IO;
using Behaviors;
using Sandtable;

var (library, shop) = (Library.FromJson(File.ReadAllText("library.json")), new MyGame());
var (runtime, host) = (new Runtime(library, seed: 1), new GameHost(library, shop));
runtime.Spawn(new Spawn("KeepShop") { Individual = ("townsfolk", 1) });
runtime.Spawn(new Spawn("Assist") { Individual = ("townsfolk", 2) });
for (shop.Tick = 1; shop.Tick <= 950; shop.Tick++)
{
    runtime.Tick(host);
}
Console.WriteLine($"Sold {shop.Served} loaves.");
