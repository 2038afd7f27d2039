// A stand-in, so that the starter runs before it is connected to your library. Delete it then.

using System;
using System.Collections.Generic;

namespace Placeholder
{
    public class Definition
    {
        public string Initial;
        public Dictionary<string, State> States;
        public List<Transition> Transitions;
    }

    public class State
    {
        public Action<object, float, string> Enter, Exit;
        public Func<object, float, float, string> Update;
    }

    public class Transition
    {
        public string From, To;
        public Func<object, float, bool> When;
    }

    public class Fsm
    {
        readonly Definition definition;
        readonly Queue<Action> waiting = new Queue<Action>();
        bool running;
        int transitionsRun;

        public Fsm(Definition definition)
        {
            this.definition = definition;
            Current = Known(definition.Initial);
            foreach (var transition in definition.Transitions)
            {
                if (transition.From != "*") Known(transition.From);
                Known(transition.To);
            }
        }

        public event Action<string, string, object> Changed;

        public string Current { get; private set; }
        public float TimeInState { get; private set; }
        public object Snapshot => new { Running = running, Current, TimeInState };

        State Hooks => definition.States[Current];

        public bool Is(string state) => state == Current;

        public void Start(object context)
        {
            running = true;
            RunInTurn(() => Hooks.Enter?.Invoke(context, 0, null));
        }

        public void Update(object context, float dt)
        {
            TimeInState += dt;
            var before = transitionsRun;
            var to = Hooks.Update?.Invoke(context, TimeInState, dt);
            if (transitionsRun != before) return; // The hook called Go, which ends the update.
            to = to ?? definition.Transitions.Find(each => Applies(each) && each.When(context, TimeInState))?.To;
            if (to != null) Go(context, to);
        }

        public void Go(object context, string to)
        {
            Known(to);
            RunInTurn(() => Change(context, to));
        }

        bool Applies(Transition transition) => transition.From == "*" || transition.From == Current;

        string Known(string state)
        {
            if (!definition.States.ContainsKey(state)) throw new ArgumentException($"No state is named \"{state}\".");
            return state;
        }

        // A step that a hook adds waits for the running one, which stays in the queue until it ends.
        void RunInTurn(Action step)
        {
            waiting.Enqueue(step);
            if (waiting.Count > 1) return;
            try
            {
                for (; waiting.Count > 0; waiting.Dequeue()) waiting.Peek()();
            }
            finally
            {
                waiting.Clear();
            }
        }

        void Change(object context, string to)
        {
            var source = Current;
            if (to == source) return;
            Hooks.Exit?.Invoke(context, TimeInState, to);
            Current = to;
            TimeInState = 0;
            transitionsRun++;
            Hooks.Enter?.Invoke(context, 0, source);
            Changed?.Invoke(source, to, context);
        }
    }
}
