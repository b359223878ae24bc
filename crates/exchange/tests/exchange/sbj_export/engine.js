// A model of SimBionic 3.0.16 for Java 8's jjs, written from a description of how it runs.
// It reads paths of .sbj files, and answers each with the trace of `Main` and the byte 0xff.
// It has the defects that the export steers round, and says so where a file meets one of the others.

var nashorn = new javax.script.ScriptEngineManager().getEngineByName("nashorn");

function children(element, path) {
  return path.split("/").reduce(function (found, tag) {
    var next = [];
    found.forEach(function (parent) {
      for (var it = parent.firstChild; it; it = it.nextSibling) if (it.nodeName == tag) next.push(it);
    });
    return next;
  }, [element]);
}
function text(element, path) { var it = children(element, path)[0]; return it ? it.textContent : null; }
function flag(element, path) { return text(element, path) == "true"; }
function last(list) { return list[list.length - 1]; }
function Defect(name) { this.toString = function () { return "meets " + name; }; }
function Wrapper(value) {
  this.getValue = function () { return value; };
  this.toString = function () { return String(value); };
}

function readBindings(owner) {
  return children(owner, "bindings/binding").map(function (it) { return { name: text(it, "var"), expr: text(it, "expr") }; });
}

function readPoly(poly) {
  var shapes = [{}, {}], read = { locals: children(poly, "locals/local") };
  read.indices = children(poly, "indices/index").map(function (it) { return it.textContent; });
  ["nodes/actionNodes/actionNode", "nodes/compoundActionNode/compoundActionNode", "conditions/condition"].forEach(function (path, list) {
    children(poly, path).forEach(function (it) {
      var shape = { expr: text(it, "expr") || "", bindings: readBindings(it), exits: [], isCompound: list == 1,
        isCondition: list == 2, isCall: flag(it, "isBehavior"), isFinal: flag(it, "isFinal") };
      shapes[list >> 1][text(it, "id")] = shape;
      if (list == 0 && flag(it, "isCatch")) read.catchNode = shape;
      if (list == 0 && flag(it, "isAlways")) read.always = shape;
    });
  });
  children(poly, "connectors/start").forEach(function (start) {
    children(start, "connectors/connector").sort(function (a, b) { return text(a, "priority") - text(b, "priority"); }).forEach(function (it) {
      shapes[text(start, "type")][text(start, "id")].exits.push({ to: shapes[text(it, "endType")][text(it, "endId")],
        isInterrupt: flag(it, "interrupt"), bindings: readBindings(it) });
    });
  });
  read.initial = shapes[0][text(poly, "nodes/initial")];
  return read;
}

function run(root, lines) {
  var behaviors = {}, entities = [], groups = {}, boards = {}, firstGlobals = {}, tick, me, scanned, frame;
  children(root, "behaviors/behavior").forEach(function (it) {
    behaviors[text(it, "name")] = { mode: Number(text(it, "exec")), isOpen: flag(it, "interrupt"), polys: children(it, "polys/poly").map(readPoly),
      parameters: children(it, "parameters/param").map(function (it) { return text(it, "name"); }) };
  });
  var categories = children(root, "categories/category").map(function (category) {
    var paths = {};
    (function walk(it, above, list) {
      var path = paths[text(it, "name")] = above.concat(text(it, "name"));
      children(it, list + "/descrptor").forEach(function (child) { walk(child, path, "descrptorChildren"); });
    })(category, [], "descriptors");
    return { global: "g" + text(category, "name"), paths: paths };
  });

  function entity(id) { return entities.filter(function (it) { return it.id == id; })[0] || { stack: [], globals: {} }; }
  function launch(target, name, list) { push(target, name, Java.from(list), last(target.stack)); }
  // A script cannot catch these, so they go into the trace.
  function crash(name) { lines.push(String(new Defect(name))); throw new Error(name); }
  function living() { return me.isGone ? crash("B7: a destroyed entity") : me; }
  function message() { return living().queue[0] || crash("B7: an empty queue"); }
  function rescheduled(id) { return schedule.contains(entity(id).record) ? crash("B11") : entity(id); }

  // The engine's own objects, as far as the export's script uses them. The schedule has only those who are still due.
  function Reflected(object) {
    function getDeclaredField(name) {
      return { setAccessible: function () {}, get: function () { return object[name]; }, set: function (_, value) { object[name] = value; } };
    }
    object.getClass = function () { return { getDeclaredField: getDeclaredField }; };
    return object;
  }
  function Record(owner) {
    var next = 0;
    this.id = owner.id;
    this.GetEntity = function () { return owner; };
    this.GetNextUpdate = function () { return next; };
    this.SetNextUpdate = function (value) { next = value; lasting.push(this); };
    this.SetUpdateFreq = function (value) { owner.frequency = value; };
    this.SetUpdatePriority = function (value) { owner.priority = value; };
  }
  var schedule = new java.util.ArrayList(), lasting = [];
  var scheduler = Reflected({ _schedule: schedule, GetTicks: function () { return tick; } });
  var dispenser = Reflected({ _nextId: { get: function () { return entities.length; } } });
  var manager = Reflected({ _scheduler: scheduler, GetIdDispenser: function () { return dispenser; },
    GetRecord: function (id) { return !entity(id.value).isGone && entity(id.value).record || null; } });
  var api = Reflected({ _book: { getEntityManager: function () { return manager; } } });
  var simbionic = { common: { SB_ID: function (value) { this.value = value; this._type = { getState: function () { return 0; } }; } },
    engine: { ActionPredicateAPI: { getInstance: function () { return api; } }, manager: { SB_EntityRecord: Record } } };

  var host = {
    com: { stottlerhenke: { simbionic: simbionic } },
    Log: function (value) { lines.push(tick + " " + value); },
    Fail: function () { throw new Error("failed"); },
    SandtableTime: function () { return (tick - 1) / 30; },
    None: function () {},
    IsDone: function () { return living() && scanned.done; },
    Retry: function () { moveTo(frame, frame.caught.node); frame.done = frame.caught.done; },
    Resume: function () { host.Retry(); frame.hasRun = true; },
    Rethrow: function () { passOn(frame); },
    GetEntityID: function () { return me.id; },
    GetEntityName: function () { return me.isGone ? "" : me.name; },
    CreateEntity: function (name, behavior, list, frequency, priority) {
      var made = { id: entities.length + 1, name: name, stack: [], queue: [], globals: Object.create(firstGlobals), frequency: frequency, priority: priority };
      made.record = new Record(made);
      entities.push(made);
      launch(made, behavior, list || new java.util.ArrayList());
      return made.id;
    },
    DestroyEntity: function (id) { rescheduled(id).isGone = true; },
    IsEntityFinished: function (id) { return "id" in entity(id) && entity(id).stack.length == 0 && !entity(id).isGone; },
    SetBehavior: function (id, behavior, list) { entity(id).stack.length = 0; launch(entity(id), behavior, list); },
    PushBehavior: function (id, behavior, list) { launch(entity(id), behavior, list); },
    SetEntityGlobal: function (id, name, value) { var all = entity(id).globals; all[name] = { type: all[name].type, value: value }; },
    SetUpdateFrequency: function (frequency, id) { rescheduled(id).frequency = frequency > 100 ? crash("B7: a frequency") : frequency; },
    SetUpdatePriority: function (priority, id) { rescheduled(id).priority = priority; },
    JoinGroup: function (name) { groups[name] = (groups[name] || []).concat(me); },
    QuitGroup: function (name) { var at = (groups[name] || []).indexOf(me); if (at >= 0) groups[name].splice(at, 1); },
    DestroyGroup: function (name) { delete groups[name]; },
    NumMembers: function (name) { return (groups[name] || []).length; },
    SendGroupMsg: function (name, type, data) {
      (groups[name] || []).forEach(function (it) { it.queue.push({ sender: me.id, type: type | 0, data: data }); });
    },
    HasMsg: function () { return living().queue.length > 0; },
    NextMsg: function () { me.queue.shift(); },
    GetMsgType: function () { return message().type; },
    GetMsgSender: function () { return message().sender; },
    GetMsgData: function () { return new Wrapper(message().data); },
    CreateBBoard: function (name) { living(); boards[name] = boards[name] || {}; },
    DestroyBBoard: function (name) { delete boards[name]; },
    IsBBoard: function (name) { return name in boards; },
    PostBBoard: function (name, key, value) {
      if (name in boards && boards[name][key] === null) throw new Error("replaces a null");
      if (name in boards) boards[name][key] = value;
    },
    ReadBBoard: function (name, key) { return new Wrapper(key in (boards[name] || {}) ? boards[name][key] : null); },
    given: function () { return Array.prototype.slice.call(arguments); }
  };

  // First values and charts are evaluated in different script contexts.
  var loading = nashorn.createBindings(), running = nashorn.createBindings();
  for (var name in host) loading[name] = running[name] = host[name];
  // The result goes straight into a Java list, so that it keeps the class that Nashorn gave it.
  function evaluateIn(context, expr) { return java.util.Collections.singletonList(nashorn.eval(expr, context)); }
  function evaluate(expr) {
    var names = [];
    [me.globals, frame.variables].forEach(function (all) { for (var name in all) names.push(name), running[name] = all[name].value; });
    try { return evaluateIn(running, expr); } finally { names.forEach(function (it) { delete running[it]; }); }
  }
  function cast(result, type) {
    var value = result[0], found = value === null ? type : value.class ? value.class.name : "a script's object";
    if (found == "java.lang.Double" && type == "java.lang.Integer") value = new java.lang.Double(value).intValue() | 0;
    else if (found != type && (found == "java.lang.Double" || type != "java.lang.Object")) throw new Defect("B9: " + found + " to " + type);
    return { type: type, value: value };
  }
  function raising(action) {
    try { return action(); } catch (error) { throw error instanceof Defect ? error : new Defect("B7: " + error); }
  }
  function bind(bindings, undo) {
    bindings.forEach(function (it) {
      var all = it.name in frame.variables ? frame.variables : me.globals, old = all[it.name];
      if (undo) undo.push(function () { all[it.name] = old; });
      all[it.name] = raising(function () { return cast(evaluate(it.expr), old.type); });
    });
  }

  function mode() {
    return me.stack.reduce(function (most, it) { return Math.max(most, it.steps ? 4 : it.behavior.mode); }, 0);
  }
  function push(target, name, values, parent) {
    var behavior = behaviors[name], best, bestDepths;
    behavior.polys.forEach(function (poly) {
      var depths = categories.map(function (it, at) { return it.paths[target.globals[it.global].value].indexOf(poly.indices[at]); });
      if (depths.indexOf(-1) < 0 && !(depths.join() <= bestDepths)) best = poly, bestDepths = depths.join();
    });
    if (!best) throw new Defect("B8");
    var pushed = { behavior: behavior, poly: best, node: best.initial, variables: {}, parent: parent, done: false };
    best.locals.forEach(function (it) { pushed.variables[text(it, "name")] = { type: text(it, "type"), value: null }; });
    if (values.length < behavior.parameters.length) throw new Defect("too few arguments");
    behavior.parameters.forEach(function (it, at) {
      pushed.variables[it] = { type: values[at] === null ? "nothing" : values[at].class && values[at].class.name, value: values[at] };
    });
    target.stack.push(pushed);
    return pushed;
  }
  function call(expr, bindings) {
    var name = expr.split("(")[0], repeated = bindings.slice(0, Math.max(0, bindings.length - behaviors[name].parameters.length));
    bind(repeated.concat(bindings));
    var values = raising(function () { return evaluate("given" + expr.slice(name.length))[0]; });
    bind(repeated);
    frame.done = false;
    push(me, name, values, frame).isHandler = !!frame.interrupted;
  }
  function moveTo(it, node) { it.node = node; it.hasRun = false; it.steps = null; }
  function enterAlways(it) {
    if (!it.poly.always || it.hasEnteredAlways) return false;
    moveTo(it, it.poly.always);
    return it.hasEnteredAlways = true;
  }
  function raise(it) {
    if (!it.poly.catchNode) return passOn(it);
    if (it.steps || it.interrupted) throw new Defect("B7");
    it.caught = { node: it.node, done: it.done };
    it.done = true;
    moveTo(it, it.poly.catchNode);
  }
  function passOn(it) {
    if (enterAlways(it)) return it.hasFailed = true;
    me.stack.length = me.stack.indexOf(it.parent) + 1;
    if (it.parent) raise(it.parent); else me.hasFailed = true;
  }
  function act(expr, bindings) {
    bind(bindings);
    try { evaluate(expr); } catch (error) { raise(frame); }
  }

  // Each gives whether another pass is due.
  function finish() {
    if (enterAlways(frame)) return false;
    var again = mode() != 4, parent = frame.parent;
    if (frame.hasFailed) return passOn(frame), again;
    me.stack.pop();
    if (frame.isHandler) parent.node = parent.interrupted, parent.interrupted = null;
    else if (parent) parent.done = true;
    if (frame.isHandler && parent.node.isCompound) throw new Defect("B6");
    return again;
  }
  function step() {
    var steps = frame.steps = frame.steps || frame.node.bindings.slice(), bindings = [];
    if (steps.length == 0) return frame.steps = null, frame.hasRun = true, false;
    while (steps.length > 0 && steps[0].name != "(Action)") bindings.push(steps.shift());
    var expr = steps.length > 0 ? steps.shift().expr : "";
    (expr.split("(")[0] in behaviors ? call : act)(expr, bindings);
    return false;
  }
  function execute() {
    var node = frame.node;
    if (frame.hasRun) return false;
    if (node.isFinal) return finish();
    if (node.isCompound) return step();
    frame.hasRun = true;
    (node.isCall ? call : act)(node.expr, node.bindings);
    return node.isCall;
  }

  function search() {
    var here = frame.node, undo = [], isInterrupt = false;
    function undoTo(count) { while (undo.length > count) undo.pop()(); }
    function passes(exit) {
      var count = undo.length;
      bind(exit.bindings.concat(exit.to.isCondition ? exit.to.bindings : []), undo);
      var holds = !exit.to.isCondition ? !here.isCall || frame.done
        : String(raising(function () { return evaluate(exit.to.expr)[0]; })).toLowerCase() == "true";
      if (holds) here = exit.to, isInterrupt = isInterrupt || exit.isInterrupt; else undoTo(count);
      return holds;
    }
    while (here.exits.some(passes)) if (!here.isCondition) return { node: here, isInterrupt: isInterrupt };
    undoTo(0);
  }
  // Gives the frame that was interrupted, or whether one has moved.
  function scan() {
    var stack = me.stack, floor = 0, from = 0, to = 0;
    stack.forEach(function (it, at) {
      if (it.steps || !it.behavior.isOpen) floor = at;
      if (it.isHandler) from = stack.indexOf(it.parent), to = at;
    });
    for (var at = floor; at < stack.length; at++) {
      scanned = frame = stack[at];
      var found = frame.hasRun && (at < from || at >= to) && search();
      if (!found) continue;
      if (found.isInterrupt && !found.node.isCall) throw new Defect("B4");
      if (found.isInterrupt) frame.interrupted = frame.node, frame.done = false;
      else stack.length = at + 1, frame.interrupted = null;
      moveTo(frame, found.node);
      return found.isInterrupt ? frame : true;
    }
  }
  function update() {
    var interrupted = null;
    for (var passes = 0; me.stack.length > 0; passes++) {
      if (passes > 20000) throw new Defect("a hang");
      frame = interrupted || last(me.stack);
      var again = execute(), before = mode(), outcome = scan();
      interrupted = outcome === true ? null : outcome;
      if (!again && !interrupted && !(outcome && before == 2) && mode() != 4) return;
    }
  }

  [["constants/constant", "value"], ["globals/global", "initial"]].forEach(function (list) {
    children(root, list[0]).forEach(function (it) {
      var type = text(it, "type"), first = text(it, list[1]), isLiteral = first === null || first == "null" || type == "java.lang.String";
      firstGlobals[text(it, "name")] = isLiteral ? { type: type, value: first } : cast(evaluateIn(loading, first), type);
    });
  });
  var nulls = behaviors.Main.parameters.map(function () { return null; });
  host.CreateEntity("main", "Main", Java.to(nulls, "java.util.List"), 0, 0);
  function isScheduled(it) { return it.frequency >= 0 && !it.isGone; }
  for (tick = 1; tick <= 24; tick++) {
    var due = entities.filter(isScheduled);
    due.sort(function (a, b) { return a.priority - b.priority || (tick % 2 ? a.id - b.id : b.id - a.id); });
    schedule.clear();
    due.map(function (it) { return it.record; }).concat(lasting).forEach(function (it) { schedule.add(it); });
    for (scheduler._nextEntity = due.length > 0 ? due[0].record : null; scheduler._nextEntity && scheduler._nextEntity.GetNextUpdate() <= tick; ) {
      me = entity(scheduler._nextEntity.id);
      schedule.remove(0);
      scheduler._nextEntity = schedule.isEmpty() ? null : schedule.get(0);
      if (schedule.isEmpty() && !entities.some(isScheduled)) throw new Defect("B11: an empty schedule");
      update();
    }
  }
  if (entities[0].hasFailed) lines.push("stopped");
}

var paths = new java.io.BufferedReader(new java.io.InputStreamReader(java.lang.System.in)), out = java.lang.System.out;
for (var path; (path = paths.readLine()) !== null; out.write(0xff), out.flush()) {
  var archive = new java.util.zip.ZipFile(path), lines = [];
  var builder = javax.xml.parsers.DocumentBuilderFactory.newInstance().newDocumentBuilder();
  try { run(builder.parse(archive.getInputStream(archive.entries().nextElement())).documentElement, lines); }
  catch (error) { lines.push(error + " " + (error.stack || "")); }
  archive.close();
  lines.forEach(function (it) { out.print(it + "\n"); });
}
