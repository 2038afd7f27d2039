// The game's side: a game object whose FSM Phaser ticks, as it does any sprite's `preUpdate`.

import { GameObjects } from './node_modules/phaser/dist/phaser.esm.js';
import { FSM } from './starter/placeholder/fsm.mjs';

export class Actor extends GameObjects.GameObject {
  /** What the hooks get. */
  context = this;

  constructor(scene, definition) {
    super(scene, 'Actor');
    this.machine = new FSM(definition);
    scene.sys.updateList.add(this);
  }

  preUpdate(time, milliseconds) {
    this.machine.update(this.context, milliseconds / 1000);
  }
}
