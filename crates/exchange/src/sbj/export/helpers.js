(function () {
  /* The lists and vectors here may come from another script context, so only their parts are read. */
  function isList(a) { return Array.isArray(a); }
  function isVector(a) { return a !== null && typeof a === "object" && typeof a.z === "number"; }
  function vector(x, y, z) { return { x: x, y: y, z: z }; }
  function scalar(a) { return isList(a) || isVector(a) ? NaN : a; }
  function wrong(a, type) { throw new Error(text(a) + " is not a value of type " + type); }
  function items(list) {
    var copy = [];
    for (var i = 0; i < list.length; i++) copy.push(list[i]);
    return copy;
  }
  function text(a) {
    if (isList(a)) return "[" + items(a).map(text).join(", ") + "]";
    return isVector(a) ? "(" + a.x + ", " + a.y + ", " + a.z + ")" : String(a);
  }
  function identical(a, b) {
    if (isVector(a) && isVector(b)) return a.x === b.x && a.y === b.y && a.z === b.z;
    if (!isList(a) || !isList(b)) return a === b;
    return a.length === b.length && items(a).every(function (it, i) { return identical(it, b[i]); });
  }
  function equal(a, b) { return scalar(a) === a && scalar(b) === b ? a == b : identical(a, b); }
  function scaled(a, by) { return vector(a.x * by, a.y * by, a.z * by); }
  function size(x, y, z) { return Math.sqrt(x * x + y * y + z * z); }
  function number(a) { return a === null || typeof a === "number" ? Number(a) : wrong(a, "number"); }
  function whole(a, least, most) {
    var n = Math.max(least, Math.min(most, Number(scalar(a))));
    return (n < 0 ? Math.ceil(n) : Math.floor(n)) || 0;
  }
  function javaList(list) {
    var copy = new java.util.ArrayList();
    items(list).forEach(function (it) { copy.add(it); });
    return copy;
  }

  /* Entities of equal priority would swap places on every tick, so the id breaks the tie. */
  function rank(priority, id) {
    if (Math.abs(priority) > 21000) throw new Error("a priority must be from -21000 to 21000, not " + priority);
    return whole(priority * 100000 + id, -2147483648, 2147483647);
  }
  /* A core function's own error would end the whole update, where a script's goes to the catch node. */
  function checkFrequency(frequency) {
    if (frequency > 100) throw new Error("an update frequency may be at most 100, not " + frequency);
  }
  function checkMessage() { if (!HasMsg()) throw new Error("there is no message to read"); }

  /* The scheduler loses its place when an entity that is still due in this tick is removed or rescheduled.
     No core function tells who is due, so these use the engine's own objects. */
  function field(owner, name) {
    var found = owner.getClass().getDeclaredField(name);
    found.setAccessible(true);
    return found;
  }
  function read(owner, name) { return field(owner, name).get(owner); }
  function manager() {
    return read(com.stottlerhenke.simbionic.engine.ActionPredicateAPI.getInstance(), "_book").getEntityManager();
  }
  function scheduler() { return read(manager(), "_scheduler"); }
  function schedule() { return read(scheduler(), "_schedule"); }
  function entityId(id) { return new com.stottlerhenke.simbionic.common.SB_ID(id); }
  function record(id) { return manager().GetRecord(entityId(id)); }
  function newestId() { return Number(read(manager().GetIdDispenser(), "_nextId").get(entityId(1)._type.getState())); }
  function dueRecord(id) {
    var found = id === GetEntityID() ? null : record(id);
    var isDue = found !== null && found.GetNextUpdate() <= scheduler().GetTicks() && schedule().contains(found);
    return isDue ? found : null;
  }
  /* A frozen entity's last turn must not leave the schedule empty, so a record that is never due stays at its end. */
  var lastRecord = null;
  function keepScheduleFilled(due) {
    if (lastRecord !== null) return;
    lastRecord = new com.stottlerhenke.simbionic.engine.manager.SB_EntityRecord(due.GetEntity(), -1, 0);
    lastRecord.SetNextUpdate(1e15);
    schedule().add(lastRecord);
  }
  /* Core functions crash in a destroyed entity. So one that destroys itself is frozen, and goes when the next one does. */
  var leaving = null;
  function isGone(id) { return id === null || id === leaving; }

  /* A message's type must be a whole number, so any other travels with the data. */
  var ENCLOSED = -2147483648;
  /* A blackboard fails when a null is replaced. */
  var NOTHING = "\u0000null";

  return {
    Text: text,
    Vector: vector,
    Scalar: scalar,
    Identical: identical,
    Equal: equal,
    NotEqual: function (a, b) { return !equal(a, b); },
    Add: function (a, b) {
      if (typeof a === "string" || typeof b === "string") return text(a) + text(b);
      if (isList(a) && isList(b)) return items(a).concat(items(b));
      if (isVector(a) && isVector(b)) return vector(a.x + b.x, a.y + b.y, a.z + b.z);
      return scalar(a) + scalar(b);
    },
    Subtract: function (a, b) {
      return isVector(a) && isVector(b) ? vector(a.x - b.x, a.y - b.y, a.z - b.z) : scalar(a) - scalar(b);
    },
    Multiply: function (a, b) {
      if (isVector(a)) return scaled(a, scalar(b));
      return isVector(b) ? scaled(b, scalar(a)) : scalar(a) * scalar(b);
    },
    Divide: function (a, b) {
      var by = scalar(b);
      return isVector(a) ? vector(a.x / by, a.y / by, a.z / by) : scalar(a) / by;
    },

    Int: function (a) { return whole(a, -2147483648, 2147483647); },
    Float: function (a) { return Number(scalar(a)); },
    Float32: function (a) { return new Float32Array([a])[0]; },
    Agent: function (a) { return whole(number(a), 0, 4294967295) || null; },
    NumberOrNull: function (a) { return a === null ? null : Number(a); },
    AsNumber: number,
    AsBool: function (a) { return a === true || (typeof a === "string" && a.toLowerCase() === "true"); },
    AsVector: function (a) { return a === null ? vector(0, 0, 0) : isVector(a) ? a : wrong(a, "vector"); },
    AsList: function (a) { return a === null ? [] : isList(a) ? a : wrong(a, "list"); },
    OneOf: function (a, names) {
      return a === null ? names[0] : items(names).indexOf(a) >= 0 ? a : wrong(a, text(names));
    },
    If: function (test, a, b) { return test ? a : b; },
    NoVariant: function (name) { throw new Error(name + " has no variant for this agent"); },

    Clamp: function (x, low, high) { return Math.min(Math.max(x, low), high); },
    Lerp: function (from, to, share) { return from + (to - from) * share; },
    Random: function (from, to) { return from + (to - from) * Math.random(); },
    RandomInt: function (a, b) { return Math.min(a, b) + Math.floor((Math.abs(b - a) + 1) * Math.random()); },
    /* The roll of this visit and the tick make the seed, so that the answer holds for a whole tick. */
    Rate: function (perSecond, ticksPerSecond, roll) {
      var seed = Math.floor(roll * 1e15) + Math.round(SandtableTime() * ticksPerSecond);
      return new java.util.SplittableRandom(seed).nextDouble() < perSecond / ticksPerSecond;
    },
    Time: function () { return SandtableTime(); },

    Distance: function (a, b) { return size(a.x - b.x, a.y - b.y, a.z - b.z); },
    Toward: function (from, to, distance) {
      var east = to.x - from.x, north = to.y - from.y, apart = size(east, north, 0);
      var share = apart === 0 ? 0 : distance / apart;
      return vector(from.x + east * share, from.y + north * share, from.z);
    },
    Turned: function (a, degrees) {
      var angle = degrees * (Math.PI / 180), sine = Math.sin(angle), cosine = Math.cos(angle);
      return vector(a.x * cosine - a.y * sine, a.x * sine + a.y * cosine, a.z);
    },
    Length: function (a) {
      if (typeof a === "string") return a.replace(/[\udc00-\udfff]/g, "").length;
      return isList(a) ? a.length : isVector(a) ? size(a.x, a.y, a.z) : wrong(a, "list");
    },
    Item: function (a, index) {
      var all = isList(a) ? a : isVector(a) ? [a.x, a.y, a.z] : wrong(a, "list");
      if (index >= 0 && index < all.length) return all[Math.floor(index)];
      throw new Error("there is no item " + index + " among " + all.length);
    },
    Append: function (list, item) { return items(list).concat([item]); },
    Remove: function (list, item) { return items(list).filter(function (it) { return !identical(it, item); }); },
    Contains: function (list, item) { return items(list).some(function (it) { return identical(it, item); }); },

    CreateAgent: function (name, behavior, list, frequency, priority) {
      checkFrequency(frequency);
      var id = CreateEntity(name, behavior, javaList(list), frequency, rank(priority, 0));
      SetUpdatePriority(rank(priority, id), id);
      return id;
    },
    DestroyAgent: function (id) {
      if (isGone(id)) return;
      if (id === GetEntityID()) {
        if (leaving !== null) DestroyEntity(leaving);
        SetUpdateFrequency(-1, leaving = id);
        return;
      }
      var due = dueRecord(id);
      if (due !== null) {
        schedule().remove(due);
        field(scheduler(), "_nextEntity").set(scheduler(), schedule().isEmpty() ? null : schedule().get(0));
      }
      DestroyEntity(id);
    },
    IsFinished: function (id) { return !isGone(id) && IsEntityFinished(id); },
    IsFinishedOrRemoved: function (id) {
      if (id === null) return false;
      return id === leaving || IsEntityFinished(id) || (record(id) === null && id <= newestId());
    },
    SetBehavior: function (id, behavior, list) { if (!isGone(id)) SetBehavior(id, behavior, javaList(list)); },
    PushBehavior: function (id, behavior, list) { if (!isGone(id)) PushBehavior(id, behavior, javaList(list)); },
    /* An entity that is due keeps its turn, and is then scheduled by what its record says. */
    SetUpdateFrequency: function (frequency, id) {
      id = id || GetEntityID();
      if (isGone(id) || (id !== GetEntityID() && record(id) === null)) return;
      checkFrequency(frequency);
      var due = dueRecord(id);
      if (due === null) return SetUpdateFrequency(frequency, id);
      keepScheduleFilled(due);
      due.SetUpdateFreq(frequency);
    },
    SetUpdatePriority: function (priority, id) {
      id = id || GetEntityID();
      var due = dueRecord(id);
      if (due === null) SetUpdatePriority(rank(priority, id), id);
      else due.SetUpdatePriority(rank(priority, id));
    },

    /* Joining twice would deliver each message twice. */
    JoinGroup: function (group) { QuitGroup(group); JoinGroup(group); },
    SendToGroup: function (group, type, data) {
      if (typeof type === "number" && (type | 0) === type && type !== ENCLOSED) SendGroupMsg(group, type, data);
      else SendGroupMsg(group, ENCLOSED, [type, data]);
    },
    MessageType: function () {
      checkMessage();
      return GetMsgType() === ENCLOSED ? GetMsgData().getValue()[0] : GetMsgType();
    },
    MessageSender: function () { checkMessage(); return GetMsgSender(); },
    MessageData: function () {
      checkMessage();
      var data = GetMsgData().getValue();
      return GetMsgType() === ENCLOSED ? data[1] : data;
    },
    PostToBoard: function (board, key, value) { PostBBoard(board, key, value === null ? NOTHING : value); },
    ReadBoard: function (board, key) {
      var value = ReadBBoard(board, key).getValue();
      return value === NOTHING ? null : value;
    }
  };
})()
